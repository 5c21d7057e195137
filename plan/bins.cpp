#include <algorithm>
#include <cmath>
#include <crossfft/bins.hpp>
#include <cstring>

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

/// Copies a block whose axes from `axis` on are each rotated by their `turns`.
void rotate(const std::byte* from, std::byte* to, const core::Dims& shape, const core::Dims& turns,
            std::size_t axis, Index bytes) {
  const Index step = bytes / shape[axis];
  if (axis + 1 == shape.size()) {
    const Index wrapped = turns[axis] * step;
    std::memcpy(to + wrapped, from, bytes - wrapped);
    std::memcpy(to, from + bytes - wrapped, wrapped);
    return;
  }
  for (Index i = 0; i < shape[axis]; ++i) {
    rotate(from + i * step, to + (i + turns[axis]) % shape[axis] * step, shape, turns, axis + 1,
           step);
  }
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

void detail::shift(const RawView& from, void* to, std::size_t element_bytes, const Extents& shape,
                   const Extents& axes, bool inverse) {
  if (from.memory == Memory::device) refuse_host_access();
  const Index count = core::checked_count(shape, "shape");
  if (shape.empty() || static_cast<std::size_t>(count) != from.count) {
    refuse("the array holds ", from.count, " elements, but shape ", shape, " describes ",
           shape.empty() ? 0 : count);
  }
  core::Dims turns(shape.size());
  for (const Index axis : core::resolve_axes(axes, shape.size())) {
    turns[axis] = (shape[axis] + (inverse ? 1 : 0)) / 2;
  }
  if (count == 0) return;
  rotate(static_cast<const std::byte*>(from.data), static_cast<std::byte*>(to), shape, turns, 0,
         count * static_cast<Index>(element_bytes));
}

std::size_t detail::checked_full_length(std::size_t bins, std::int64_t n) {
  if (bins != static_cast<std::size_t>(checked_points(n) / 2 + 1)) {
    refuse("the half spectrum holds ", bins, " bins, but a real signal of ", n, " points has ",
           n / 2 + 1, " (n/2 + 1)");
  }
  return n;
}

}  // namespace crossfft
