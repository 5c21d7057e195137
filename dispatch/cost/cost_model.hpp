#pragma once

#include <optional>

#include "dispatch/cost/cpu_costs.hpp"
#include "dispatch/cost/gpu_costs.hpp"

namespace crossfft::dispatch {

/// What every route would take on the machine of a profile. docs/dispatch.md gives the reasoning.
class CostModel {
 public:
  /// Throws invalid_argument if the profile lacks a series.
  explicit CostModel(const Profile& profile);

  int cores() const { return cpu_.threads(cpu_.rungs() - 1); }
  /// Empty if the machine had no GPU.
  const std::string& gpu_name() const { return gpu_name_; }
  double gpu_start_seconds() const { return gpu_start_seconds_; }

  /// For a batch that is not empty, on at most `cores` threads.
  Estimates estimate(const Computation& computation, Memory memory, int cores) const;

 private:
  std::optional<Estimate> shared(const GpuCosts& gpu, const Workload& work,
                                 const CpuCosts::Single& one, std::size_t rung, int threads) const;

  CpuCosts cpu_;
  std::optional<GpuCosts> gpu_;
  std::string gpu_name_;
  double gpu_start_seconds_;
};

}  // namespace crossfft::dispatch
