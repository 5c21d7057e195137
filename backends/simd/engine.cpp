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

  std::optional<double> cost(const Problem& problem) const override {
    const auto vector_bytes =
        static_cast<double>(instruction_sets().front().set->floats.vector_bytes());
    double arithmetic = 0;
    double stretch = 1;
    for (const Index& n : problem.lengths()) {
      const AxisCost axis = cost_along(problem, n, std::sqrt(64 / vector_bytes));
      arithmetic += axis.seconds;
      stretch = std::max(stretch, axis.stretch);
    }
    const auto bytes = static_cast<double>(problem.item_bytes());
    return arithmetic +
           seconds_beyond_cache(problem, problem.rank() == 1 ? bytes * stretch : bytes);
  }

  core::Teams teams(const Problem& problem, Index batch, int threads) const override {
    return teams_for(batch, threads, problem.item_bytes());
  }

  /// Odd reals go as complex numbers.
  double length_weight(Index length, bool is_real, core::Scalar /*precision*/) const override {
    return is_real && length % 2 == 1 ? 2 : 1;
  }

  double trigonometric_weight() const override { return 4; }
  double scaling_weight() const override { return 0; }
  double repacking_weight(const Problem& problem) const override {
    return has_columns(problem) ? 0 : 1;
  }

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
    const auto [count, members] = teams(problem, problem.batch(), threads);
    return sweeps(planner, problem, {count * members, is_cold, is_cold});
  }

  std::unique_ptr<core::Fuser> make_fuser(const Problem& transforms, int threads) override {
    core::require_host_memory(2 * memory_estimate(transforms) + transforms.item_bytes(),
                              "this transform");
    return simd::make_fuser(transforms.precision(), threads);
  }

 private:
  struct AxisCost {
    double seconds;  ///< within the first-level cache
    double stretch;  ///< of the data, by padding
  };

  /// `n` is an element of the problem's lengths. Narrow vectors have a `slowness` above 1.
  AxisCost cost_along(const Problem& problem, const Index& n, double slowness) const {
    constexpr double seconds_per_byte_and_level = 0.007e-9;
    constexpr double untangling_levels = 5;   // of a real transform's bins
    constexpr double folding_seconds = 1e-9;  // for each point, which takes no vectors
    constexpr double row_seconds = 2e-9;
    // A convolution takes two transforms of twice the length or more, and three products.
    constexpr double convolved_stretch = 2.25;
    constexpr double convolved_transforms = 2.9;
    constexpr Index longest_short_row = 300;

    const Index length = problem.fourier_length(n);
    const bool is_real = problem.is_real_along(n);
    const bool is_fourth = problem.kind == Kind::dct4 || problem.kind == Kind::dst4;
    const Index prime = core::largest_prime_factor(length);
    const bool convolves = prime > largest_radix;
    const double plain_levels = std::log2(static_cast<double>(length));
    const double convolved_levels = convolved_transforms * convolved_stretch * (plain_levels + 1.7);
    const double levels =
        convolves ? convolved_levels : plain_levels + static_cast<double>(prime) / 4;
    const double padding = static_cast<double>(length) / static_cast<double>(n);
    const double weight = is_fourth ? 2 : length_weight(length, is_real, problem.precision());
    const auto points = static_cast<double>(problem.points()) * padding;
    double seconds = seconds_per_byte_and_level * slowness * padding *
                     static_cast<double>(problem.item_bytes()) *
                     (levels * weight + (is_real && weight == 1 ? untangling_levels : 0));
    if (problem.type == core::Type::r2r) seconds += folding_seconds * points * (is_fourth ? 3 : 1);
    if (is_real || (&n == &problem.shape.back() && !has_columns(problem))) {
      seconds += row_seconds * (is_real ? 4 : 1) * points / static_cast<double>(length);
    }
    // A short row loses much to a last vector that is not full.
    const bool is_row = problem.rank() == 1 && !convolves && !has_columns(problem);
    if (is_row && length <= longest_short_row && length % 8 != 0) {
      seconds *= length % 2 == 0 ? 1.5 : 2;
    }
    return {seconds, padding * weight * (convolves ? convolved_stretch : 1)};
  }

  /// Each doubling past the second-level cache costs about as much again as leaving the first.
  static double seconds_beyond_cache(const Problem& problem, double bytes) {
    constexpr double second_level_seconds_per_byte = 0.12e-9;
    constexpr double seconds_per_byte_and_doubling = 0.09e-9;
    constexpr double most_doublings = 8;
    constexpr double grid_part = 0.65;  // rows are finished while they are in the cache
    if (2 * bytes < sizes::first_level_bytes) return 0;
    const double second_level = second_level_seconds_per_byte *
                                std::min(bytes / sizes::first_level_bytes - 0.5, 1.0) *
                                (problem.type == core::Type::c2c ? 1 : 1.4);
    // A long row that would fit that cache does not find its data there in a large batch.
    const bool is_cold =
        bytes >= core::MiB || (bytes > sizes::cached_row_bytes && problem.rank() == 1 &&
                               problem.out.bytes() > 16 * core::MiB);
    const double doublings =
        is_cold ? std::min(std::log2(bytes / sizes::cached_row_bytes), most_doublings) : 0;
    return bytes * (second_level + seconds_per_byte_and_doubling * doublings) *
           (problem.rank() > 1 ? grid_part : 1);
  }
};

}  // namespace

core::CpuEngine& engine() {
  static auto* const simd = new Simd;
  return *simd;
}

}  // namespace crossfft::simd
