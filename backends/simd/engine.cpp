#include "backends/simd/engine.hpp"

#include <cmath>

#include "backends/simd/fuser.hpp"
#include "backends/simd/instruction_sets.hpp"
#include "backends/simd/sizes.hpp"
#include "backends/simd/sweeps.hpp"
#include "core/problem/primes.hpp"
#include "core/system/failure.hpp"
#include "core/system/float_mode.hpp"

namespace crossfft::simd {
namespace {

using core::Problem;

class Simd final : public core::CpuEngine {
 public:
  std::string_view name() const override { return "simd"; }
  std::string description() const override {
    return core::text("crossfft's simd engine, for ", instruction_sets().front().name);
  }
  Index alignment() const override { return 1; }

  std::optional<Cost> cost(const Problem& problem) const override {
    constexpr double seconds_per_byte_and_level = 0.007e-9;  // within the cache, with AVX-512
    constexpr double cold_seconds_per_byte = 0.15e-9;
    constexpr double folding_seconds = 1.5e-9;  // for each point, which takes no vectors
    constexpr double least_seconds_per_thread = 0.4e-6;
    constexpr double least_shared_seconds = 5e-6;  // twice what a team takes to meet

    const auto item = static_cast<double>(problem.item_bytes());
    const auto narrowness = std::sqrt(
        64.0 / static_cast<double>(instruction_sets().front().set->floats.vector_bytes()));
    double seconds = 0;
    for (const Index& n : problem.lengths()) {
      const Index length = problem.fourier_length(n);
      const bool is_real = problem.is_real_along(n);
      const double levels = std::log2(static_cast<double>(length));
      const double weight = length_weight(length, is_real, problem.precision()) *
                            static_cast<double>(length) / static_cast<double>(n);
      const auto prime = static_cast<double>(core::largest_prime_factor(length));
      seconds += seconds_per_byte_and_level * narrowness * item * weight *
                 (levels + std::min(prime / 4, 4 * levels));
      if (problem.type == core::Type::r2r)
        seconds += folding_seconds * static_cast<double>(problem.points());
    }
    if (sizes::is_cold(2 * problem.item_bytes(), 1)) seconds += cold_seconds_per_byte * item;
    seconds *= static_cast<double>(problem.batch());

    const bool divides = problem.item_bytes() >= sizes::shared_bytes;
    const double threads = std::min(seconds / least_seconds_per_thread,
                                    divides ? item : static_cast<double>(problem.batch()));
    return Cost{seconds, seconds < least_shared_seconds ? 1 : threads};
  }

  /// Odd reals go as complex numbers.
  double length_weight(Index length, bool is_real, core::Scalar /*precision*/) const override {
    return is_real && length % 2 == 1 ? 2 : 1;
  }

  /// A profile times short primes alone, where a batch or a longer row would fill the lanes.
  double prime_weight(Index prime) const override { return prime < 64 ? 0.3 : 1; }
  double trigonometric_weight() const override { return 4; }
  double scaling_weight() const override { return 0; }

  /// Of the tables alone, since a step states its scratch memory.
  Index memory_estimate(const Problem& problem) const override {
    Index values = 0;
    for (const Index n : problem.lengths()) {
      const Index length = problem.fourier_length(n);
      const bool is_convolved = core::largest_prime_factor(length) > largest_fixed_radix;
      values += std::min(length, 32 * core::KiB + length / 16) + (is_convolved ? 4 * length : 0) +
                (problem.type == core::Type::r2r ? 2 * n : 0);
    }
    return values * problem.complex_bytes();
  }

  core::StepPtr plan_whole(const Problem& problem, int threads) override {
    core::require_host_memory(memory_estimate(problem), "this transform");
    const core::FloatModeScope rounding(FE_DFL_MODE);
    Planner planner(problem.precision());
    const Index bytes = problem.out.bytes() + (problem.in_place ? 0 : problem.in.bytes());
    const bool is_cold = sizes::is_cold(bytes / threads, 1);
    // Too few threads, or too small a transform, are better left out.
    const Teams teams(problem.batch(), threads, problem.item_bytes());
    return sweeps(planner, problem, {teams.count * teams.members, is_cold, is_cold});
  }

  std::unique_ptr<core::Fuser> make_fuser(const Problem& transforms, int threads) override {
    core::require_host_memory(2 * memory_estimate(transforms), "this transform");
    return simd::make_fuser(transforms.precision(), threads);
  }
};

}  // namespace

core::CpuEngine& engine() {
  static auto* const simd = new Simd;
  return *simd;
}

}  // namespace crossfft::simd
