#pragma once

#include <optional>

#include "dispatch/cost/cpu_costs.hpp"
#include "dispatch/cost/gpu_costs.hpp"

namespace crossfft::dispatch {

/// What every route would take on a machine. docs/cost-model.md gives the reasoning.
class CostModel {
 public:
  /// The profile may hold any of the series, or none.
  explicit CostModel(Profile profile);
  CostModel(const CostModel&) = delete;
  CostModel& operator=(const CostModel&) = delete;

  const Profile& profile() const { return profile_; }
  double gpu_start_seconds() const;

  /// For a batch that is not empty, on at most `cores` threads. With no engine named, on the one
  /// that is quickest on one thread.
  Estimates estimate(const Computation& computation, Memory memory, int cores,
                     std::string_view engine = {}) const;

 private:
  class OnEngine;

  OnEngine on_quickest(const Computation& computation, const Workload& general,
                       std::string_view name) const;
  std::optional<Estimate> shared(const Workload& work, const OnEngine& cpu, int threads) const;

  Profile profile_;
  Sources sources_;
  GpuCosts gpu_;
  std::vector<CpuCosts> cpu_;  // for each engine that was timed, and last for any other
};

}  // namespace crossfft::dispatch
