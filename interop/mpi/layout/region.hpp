// Boxes of a batch of 3-D arrays, and where they lie in memory. A plan without a batch has one of
// length 1, and a 2-D array has a middle axis of length 1.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>

#include "interop/any_plan.hpp"

namespace crossfft::mpi {

using core::ceil_div;
using core::Index;
using interop::bytes_of;
using interop::Element;

constexpr int batch_axis = 0, first_axis = 1, middle_axis = 2, last_axis = 3;
constexpr int axis_count = 4;

using Axes = std::bitset<axis_count>;
using PerAxis = std::array<Index, axis_count>;

struct Range {
  Index start = 0, size = 0;

  Index end() const { return start + size; }

  /// One of `parts` whose sizes differ by at most 1, the larger first.
  Range part(Index which, Index parts) const {
    const Index least = size / parts;
    const Index extra = size % parts;
    return {start + which * least + std::min(which, extra), least + (which < extra ? 1 : 0)};
  }

  Range operator&(Range other) const {
    const Index first = std::max(start, other.start);
    return {first, std::max<Index>(std::min(end(), other.end()) - first, 0)};
  }

  bool operator==(const Range&) const = default;
};

using Region = std::array<Range, axis_count>;

inline Region operator&(const Region& a, const Region& b) {
  return {a[0] & b[0], a[1] & b[1], a[2] & b[2], a[3] & b[3]};
}
inline PerAxis extents_of(const Region& r) { return {r[0].size, r[1].size, r[2].size, r[3].size}; }
inline Index count_of(const Region& r) { return r[0].size * r[1].size * r[2].size * r[3].size; }

/// A region's elements in memory.
struct Block {
  Region region{};
  Element element{};
  PerAxis strides{};  ///< in bytes

  /// Row-major, and with no gaps unless `row_bytes` is more than a row takes.
  static Block packed(const Region& region, Element element, Index row_bytes = 0) {
    const Index row = std::max(row_bytes, region[last_axis].size * bytes_of(element));
    const Index plane = row * region[middle_axis].size;
    return {region, element, {plane * region[first_axis].size, plane, row, bytes_of(element)}};
  }

  /// Of the first element of `part`, in bytes.
  Index offset_of(const Region& part) const {
    Index offset = 0;
    for (int axis = 0; axis < axis_count; ++axis) {
      offset += (part[axis].start - region[axis].start) * strides[axis];
    }
    return offset;
  }

  /// From the start of its first element to the end of its last.
  Index bytes() const {
    if (count_of(region) == 0) return 0;
    Index span = bytes_of(element);
    for (int axis = 0; axis < axis_count; ++axis) span += (region[axis].size - 1) * strides[axis];
    return span;
  }

  Extents element_strides() const {
    Extents counted(strides);
    for (Index& stride : counted) stride /= bytes_of(element);
    return counted;
  }
};

}  // namespace crossfft::mpi
