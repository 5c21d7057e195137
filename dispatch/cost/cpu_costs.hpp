#pragma once

#include "dispatch/cost/curve.hpp"
#include "dispatch/cost/workload.hpp"

namespace crossfft::dispatch {

/// Predicts the CPU route's time on one engine, at each thread count that a profile measured.
class CpuCosts {
 public:
  CpuCosts(const Profile& profile, const std::string& engine);

  const std::string& engine() const { return engine_; }

  /// One transform on one thread, its data in whatever cache holds it.
  struct Single {
    double seconds;
    Family family;  ///< the one whose gain from threads it shares
    core::Type type;
    Index bytes;
    Index memory_bytes;     ///< read from memory, and written
    double scaling_weight;  ///< the transforms that were measured were not scaled
  };
  Single single(const Workload& work) const;

  std::size_t rungs() const { return rungs_.size(); }
  int threads(std::size_t rung) const { return rungs_[rung].threads; }

  double seconds(const Single& one, Index batch, std::size_t rung) const;

 private:
  using Singles = std::array<std::array<Curve, 3>, single_families>;  // by family and type

  /// The times at one thread count.
  struct Rung {
    int threads = 1;
    double speedup = 1;  ///< of arithmetic alone; cores may be hyperthreads, or slow down together
    Curve rows, short_rows;
    Singles singles;
  };

  Singles singles_of(const Profile& profile, core::Scalar precision, int threads) const;

  std::string engine_;
  std::vector<Rung> rungs_;
  Singles doubles_;
  double row_seconds_per_byte_, short_row_seconds_per_byte_;  // of the measured rows' arithmetic
  double call_seconds_;                                       // which a batch pays once
};

}  // namespace crossfft::dispatch
