// Boxes of a 3-D array, and where they lie in memory. A 2-D array has a middle axis of length 1.
#pragma once

#include <algorithm>
#include <array>

#include "interop/any_plan.hpp"

namespace crossfft::mpi {

using core::ceil_div;
using core::Index;
using Triple = std::array<Index, 3>;

struct Range {
  Index start = 0, size = 0;

  /// One of `parts` whose sizes differ by at most 1, the larger first.
  Range part(Index which, Index parts) const {
    const Index least = size / parts;
    const Index extra = size % parts;
    return {start + which * least + std::min(which, extra), least + (which < extra ? 1 : 0)};
  }

  Range operator&(Range other) const {
    const Index first = std::max(start, other.start);
    return {first, std::max<Index>(std::min(start + size, other.start + other.size) - first, 0)};
  }
};

using Region = std::array<Range, 3>;

inline Region operator&(const Region& a, const Region& b) {
  return {a[0] & b[0], a[1] & b[1], a[2] & b[2]};
}
inline Index count_of(const Region& r) { return r[0].size * r[1].size * r[2].size; }

/// A region of row-major elements, whose rows may be padded.
struct Block {
  Region region{};
  Index element_bytes = 0;
  Index row_bytes = 0;
  std::byte* data = nullptr;

  Index bytes() const { return region[0].size * region[1].size * row_bytes; }
  Triple strides() const { return {region[1].size * row_bytes, row_bytes, element_bytes}; }

  /// Of the first element of `part`, in bytes.
  Index offset_of(const Region& part) const {
    Index offset = 0;
    for (int axis = 0; axis < 3; ++axis) {
      offset += (part[axis].start - region[axis].start) * strides()[axis];
    }
    return offset;
  }
};

}  // namespace crossfft::mpi
