#include "backends/simd/radices.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace crossfft::simd {
namespace {

// For each point.
constexpr double twiddle_cost = 3;
constexpr double access_cost = 1.5;
constexpr double spill_cost = 1.5;
// For each butterfly.
constexpr double loop_cost = 8;

/// As kernels/butterfly.hpp computes them.
Index operations_for_sums(Index n) {
  const Index half = n / 2;
  if (n == 15 || n == 25) return n == 15 ? 91 : 186;
  if (n % 2 == 1) return 2 * half * half + 3 * half;
  return 2 * operations_for_sums(half) + 2 + (half % 2 == 1 ? 4 : 6) * ((half - 1) / 2);
}

}  // namespace

double Radices::pass_cost(Index radix) const {
  const bool is_fixed = has_fixed_radix(*kernels_, radix);
  const auto points = static_cast<double>(radix);
  const double arithmetic = static_cast<double>(operations_for_sums(radix)) + 1.5 * (points - 1);
  const double spills = 4 * radix > 3 * kernels_->registers ? spill_cost : 0;
  return twiddle_cost + access_cost + loop_cost / points +
         (is_fixed ? arithmetic / points + spills : 1.4 * arithmetic / points + 4);
}

double Radices::transposing_cost() const {
  return std::countr_zero(static_cast<std::uint64_t>(kernels_->lanes));
}

Radices::Split Radices::best_split(Index length) {
  if (length == 1) return {0, 1};
  if (const auto found = known_.find(length); found != known_.end()) return found->second;
  Split best{std::numeric_limits<double>::infinity(), 0};
  for (Index radix = 2; radix <= std::min(length, largest_radix); ++radix) {
    const bool is_fixed = has_fixed_radix(*kernels_, radix);
    if (!is_fixed && best.radix > 0) continue;  // only for what no fixed radix divides
    if (length % radix != 0) continue;
    const double cost = pass_cost(radix) + best_split(length / radix).cost;
    if (cost < best.cost || best.radix == 0) best = {cost, radix};
  }
  return known_[length] = best;
}

double Radices::column_cost(Index length) {
  return static_cast<double>(length) * std::max(best_split(length).cost - twiddle_cost, 2.0);
}

std::vector<Index> Radices::of(Index length) {
  std::vector<Index> radices;
  do {
    radices.push_back(best_split(length).radix);
    length /= radices.back();
  } while (length > 1);
  // A large first radix soon leaves blocks that fit the cache.
  std::ranges::sort(radices, std::greater());
  return radices;
}

}  // namespace crossfft::simd
