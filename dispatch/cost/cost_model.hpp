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

  int cores() const { return cpu_.front().threads(cpu_.front().rungs() - 1); }
  /// Empty if the machine had no GPU.
  const std::string& gpu_name() const { return gpu_name_; }
  double gpu_start_seconds() const { return gpu_start_seconds_; }

  /// For a batch that is not empty, on at most `cores` threads. With no engine named, each thread
  /// count has its faster one.
  Estimates estimate(const Computation& computation, Memory memory, int cores,
                     std::string_view engine = {}) const;

 private:
  /// One transform on an engine, and the curves that carry that over to threads and batches.
  struct OnEngine {
    std::string_view name;
    const CpuCosts* costs;
    CpuCosts::Single one;
    bool is_short;  ///< too much so for threads, whatever noise the curves hold

    double seconds(Index batch, std::size_t rung) const {
      return costs->seconds(one, batch, is_short ? 0 : rung);
    }
  };
  OnEngine on_engine(const Computation& computation, const core::CpuEngine& engine) const;

  static std::optional<Estimate> shared(const GpuCosts& gpu, const Workload& work,
                                        const OnEngine& cpu, std::size_t rung, int threads);

  std::vector<CpuCosts> cpu_;  // for each engine that was timed
  std::optional<GpuCosts> gpu_;
  std::string gpu_name_;
  double gpu_start_seconds_;
};

}  // namespace crossfft::dispatch
