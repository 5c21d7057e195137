#include "backends/simd/engine.hpp"

#include <cmath>

#include "backends/simd/fuser.hpp"
#include "backends/simd/instruction_sets.hpp"
#include "backends/simd/sizes.hpp"
#include "backends/simd/sweeps/sweeps.hpp"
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
    constexpr double cold_seconds_per_byte = 0.45e-9;
    constexpr double least_seconds_per_thread = 0.4e-6;
    constexpr double least_batch_seconds = 4e-6;    // twice what a team takes to meet
    constexpr double least_shared_seconds = 10e-6;  // and to pass one transform's data around

    const auto item = static_cast<double>(problem.item_bytes());
    const auto batch = static_cast<double>(problem.batch());
    double seconds = sizes::is_cold(2 * problem.item_bytes(), 1) ? cold_seconds_per_byte * item : 0;
    for (const Index& n : problem.lengths()) seconds += seconds_along(problem, n);
    const bool is_shared =
        problem.item_bytes() >= sizes::shared_bytes && seconds >= least_shared_seconds;
    seconds *= batch;
    if (seconds < least_batch_seconds) return Cost{seconds, 1};
    const double threads = seconds / least_seconds_per_thread;
    return Cost{seconds, is_shared ? threads : std::min(threads, batch)};
  }

  /// Odd reals go as complex numbers.
  double length_weight(Index length, bool is_real, core::Scalar /*precision*/) const override {
    return is_real && length % 2 == 1 ? 2 : 1;
  }

  /// A profile times short primes alone, where a batch or a longer row would fill the lanes.
  double prime_weight(Index prime) const override { return prime < 64 ? 0.3 : 1; }
  double trigonometric_weight() const override { return 4; }
  double scaling_weight() const override { return 0; }

  Index memory_estimate(const Problem& problem) const override {
    Index values = 0;
    for (const Index n : problem.lengths()) {
      const Index length = problem.fourier_length(n);
      const bool is_convolved = core::largest_prime_factor(length) > largest_radix;
      values += std::min(length, 32 * core::KiB + length / 16) + (is_convolved ? 6 * length : 0);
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
    core::require_host_memory(2 * memory_estimate(transforms) + transforms.item_bytes(),
                              "this transform");
    return simd::make_fuser(transforms.precision(), threads);
  }

 private:
  /// Of one transform within the cache. `n` is an element of its lengths.
  double seconds_along(const Problem& problem, const Index& n) const {
    constexpr double seconds_per_byte_and_level = 0.007e-9;  // with vectors of 64 bytes
    constexpr double folding_seconds = 1e-9;  // for each point, which takes no vectors
    constexpr double row_seconds = 2e-9;

    const Index length = problem.fourier_length(n);
    const bool is_real = problem.is_real_along(n);
    const bool is_fourth = problem.kind == Kind::dct4 || problem.kind == Kind::dst4;
    const auto vector_bytes =
        static_cast<double>(instruction_sets().front().set->floats.vector_bytes());
    const double levels = std::log2(static_cast<double>(length));
    const double rough_levels =
        std::min(static_cast<double>(core::largest_prime_factor(length)) / 4, 4 * levels);
    const double stretch = static_cast<double>(length) / static_cast<double>(n);
    const auto points = static_cast<double>(problem.points()) * stretch;
    const double bytes = static_cast<double>(problem.item_bytes()) * stretch;
    double seconds = seconds_per_byte_and_level * std::sqrt(64 / vector_bytes) * bytes *
                     (levels + rough_levels) *
                     (is_fourth ? 2 : length_weight(length, is_real, problem.precision()));
    if (problem.type == core::Type::r2r) seconds += folding_seconds * points * (is_fourth ? 3 : 1);
    if (is_real || &n == &problem.shape.back()) {
      seconds += row_seconds * (is_real ? 4 : 1) * points / static_cast<double>(length);
    }
    return seconds;
  }
};

}  // namespace

core::CpuEngine& engine() {
  static auto* const simd = new Simd;
  return *simd;
}

}  // namespace crossfft::simd
