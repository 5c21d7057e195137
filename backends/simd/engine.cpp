#include "backends/simd/engine.hpp"

#include <cmath>

#include "backends/simd/instruction_sets.hpp"
#include "backends/simd/sizes.hpp"
#include "backends/simd/sweeps.hpp"
#include "core/problem/primes.hpp"
#include "core/system/float_mode.hpp"

namespace crossfft::simd {
namespace {

class Simd final : public core::CpuEngine {
 public:
  std::string_view name() const override { return "simd"; }
  std::string description() const override { return std::string(instruction_sets().front().name); }
  Index alignment() const override { return 1; }

  std::optional<Cost> cost(const core::Problem& problem) const override {
    const double seconds = 0.007e-9 * static_cast<double>(problem.item_bytes() * problem.batch()) * std::log2(static_cast<double>(problem.points()) + 1);
    return Cost{seconds, seconds};
  }

  core::StepPtr plan_whole(const core::Problem& problem, int threads) override {
    const core::FloatModeScope rounding(FE_DFL_MODE);
    Planner planner(problem.precision());
    const Index bytes = problem.out.bytes() + (problem.in_place ? 0 : problem.in.bytes());
    const bool is_cold = bytes / threads > IKNOB(COLD3, 1200 * core::KiB);
    return sweeps(planner, problem, {threads, is_cold, is_cold});
  }
};

}  // namespace

core::CpuEngine& engine() {
  static auto* const simd = new Simd;
  return *simd;
}

}  // namespace crossfft::simd
