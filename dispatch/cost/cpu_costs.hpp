#pragma once

#include "dispatch/cost/sources.hpp"
#include "dispatch/cost/workload.hpp"

namespace crossfft::dispatch {

/// Predicts the CPU route's time on one engine.
class CpuCosts {
 public:
  CpuCosts(const Sources& sources, const std::string& engine);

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
  /// `stated` is the engine's own figure, which stands in for series that were not measured.
  Single single(const Workload& work, double stated) const;

  double seconds(const Single& one, Index batch, core::Teams teams) const;

 private:
  /// By family and type.
  using Singles = std::array<std::array<std::shared_ptr<const Curve>, 3>, single_families>;

  /// The times at one thread count.
  struct Rung {
    int threads = 1;
    double speedup = 1;
    Curve rows, short_rows;
    Singles singles;

    double efficiency() const { return speedup / threads; }
  };

  Singles singles_of(const Sources& sources, core::Scalar precision, int threads) const;
  std::optional<double> measured_seconds(const Workload& work) const;
  const Rung& rung_for(int threads) const;
  double overhead(const Single& one, Index batch, int threads) const;
  double shared_seconds(const Single& one, int members) const;

  std::string engine_;
  double pace_;
  std::vector<Rung> rungs_;
  Singles doubles_;
  double row_seconds_per_byte_, short_row_seconds_per_byte_;  // of the measured rows' arithmetic
  double call_seconds_ = 0;                                   // which a batch pays once
};

}  // namespace crossfft::dispatch
