// A wide set of columns, cut into blocks that fit the cache.
#pragma once

#include <algorithm>
#include <utility>

#include "backends/simd/kernels.hpp"
#include "backends/simd/sizes.hpp"

namespace crossfft::simd {

class Blocks {
 public:
  struct Block {
    Index first, columns;
  };

  /// For `width` columns of that length, whose points lie `stride` bytes apart. If they are `cold`,
  /// they are in no cache of the core's own.
  Blocks(const Kernels& kernels, Index length, Index width, Index stride, bool cold, int threads)
      : width_(width), size_(kernels.complex_bytes) {
    const Index run = std::max(
        cold ? std::clamp(IKNOB(COLDB, 256 * core::KiB) / length, IKNOB(MINRUN, 128), IKNOB(MAXRUN, 512)) : line_bytes, IKNOB(HOTB, 16 * core::KiB) / length);
    const Index line = line_bytes / size_;
    const Index shared = std::max(width / threads / 2 / line, Index{1}) * line;
    columns_ = std::min({run / line_bytes * line, core::round_up(width, kernels.lanes), threads > 1 ? shared : width + line});
    shifts_ = stride % line_bytes == 0 && width >= 8 * line && columns_ % line == 0 && IKNOB(SHIFT, 1);
    count_ = core::ceil_div(width + (shifts_ ? line - 1 : 0), columns_);
  }

  Index count() const { return count_; }
  Index most_columns() const { return columns_; }

  /// Blocks start where cache lines do, however the array is aligned. So the last may be empty.
  Block at(Index index, const std::byte* array) const {
    const auto address = reinterpret_cast<std::uintptr_t>(array);
    const Index shift = shifts_ ? static_cast<Index>(address % line_bytes) >> (size_ == 8 ? 3 : 4) : 0;
    const Index first = std::max(index * columns_ - shift, Index{0});
    return {first, std::min((index + 1) * columns_ - shift, width_) - first};
  }

 private:
  Index width_, size_, columns_, count_;
  bool shifts_;
};

/// Whole cache lines.
inline Prefetch::Region region(const std::byte* first, Index bytes, Index stride, Index rows) {
  if (bytes <= 0) return {};
  if (stride == bytes) bytes *= std::exchange(rows, 1);
  const auto slack = static_cast<Index>(reinterpret_cast<std::uintptr_t>(first) % line_bytes);
  return {first, bytes + (stride % line_bytes == 0 ? slack : line_bytes - 1), stride, rows};
}

}  // namespace crossfft::simd
