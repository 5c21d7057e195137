#include <algorithm>
#include <cmath>
#include <crossfft/bins.hpp>

#include "core/problem/validate.hpp"
#include "core/system/failure.hpp"
#include "core/system/host.hpp"

namespace crossfft {
namespace {

using core::Index;
using core::refuse;

Index checked_points(Index n) {
  if (n < 1) refuse("n is ", n, ", but must be at least 1");
  return core::checked_count({n}, "n");
}

/// Bins 0 up to `count`; those from `negative` on count back from n.
std::vector<double> frequencies(Index n, double spacing, Index count, Index negative) {
  if (!std::isfinite(spacing) || spacing == 0) {
    refuse("spacing is ", spacing, ", but must be finite and not 0");
  }
  core::require_host_memory(count * Index{sizeof(double)}, "that many frequencies");
  const double step = 1 / (static_cast<double>(n) * spacing);
  std::vector<double> result(count);
  for (Index k = 0; k < count; ++k) {
    result[k] = static_cast<double>(k < negative ? k : k - n) * step;
  }
  return result;
}

}  // namespace

std::int64_t next_fast_length(Count n) {
  const Index least = checked_points(n);
  Index best = 2 * least;
  for (Index sevens = 1; sevens < best; sevens *= 7) {
    for (Index fives = sevens; fives < best; fives *= 5) {
      for (Index odd = fives; odd < best; odd *= 3) {
        Index length = odd;
        while (length < least) length *= 2;
        best = std::min(best, length);
      }
    }
  }
  return best;
}

std::vector<double> fftfreq(Count n, double spacing) {
  const Index points = checked_points(n);
  return frequencies(points, spacing, points, (points + 1) / 2);
}

std::vector<double> rfftfreq(Count n, double spacing) {
  const Index points = checked_points(n);
  return frequencies(points, spacing, points / 2 + 1, points);
}

std::size_t detail::checked_full_length(std::size_t bins, std::int64_t n) {
  if (bins != static_cast<std::size_t>(checked_points(n) / 2 + 1)) {
    refuse("the half spectrum holds ", bins, " bins, but a real signal of ", n, " points has ",
           n / 2 + 1, " (n/2 + 1)");
  }
  return n;
}

}  // namespace crossfft
