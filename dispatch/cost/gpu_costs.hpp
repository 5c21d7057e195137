#pragma once

#include "dispatch/cost/sources.hpp"
#include "dispatch/cost/workload.hpp"

namespace crossfft::dispatch {

/// Predicts the GPU routes' times, at each thread count and chunk size that tuning measures.
class GpuCosts {
 public:
  explicit GpuCosts(const Sources& sources);

  /// Adds the routes for data in `memory` that need at most `cores` threads.
  void estimate(const Workload& work, Memory memory, int cores, Estimates& estimates) const;

  /// The best pipelined route for `batch` of the transforms.
  Estimate pipelined(const Workload& work, Index batch) const;

 private:
  /// A route's times for rows, which overlap, and for one whole transform, which cannot.
  struct Timed {
    Choice choice;
    Curve rows, whole;
  };
  struct Load;

  Load load_of(const Workload& work, Index batch, bool is_mapped) const;
  double mapped_seconds(const Load& load) const;
  double chunked_seconds(const Timed& route, const Load& load) const;

  Timed mapped_;
  Curve mapped_short_rows_;
  std::array<std::array<Curve, 2>, 2> resident_;  // by precision, then smooth or rough
  std::vector<Timed> pipelined_, staged_whole_, staged_;
  double kernel_seconds_;
};

}  // namespace crossfft::dispatch
