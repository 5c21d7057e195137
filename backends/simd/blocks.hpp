#pragma once

#include "backends/simd/columns.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::simd {

/// A wide set of columns, transformed a cache-sized block at a time.
class Blocks {
 public:
  struct Block {
    Index offset;  ///< bytes
    Index columns;
  };

  /// The shape's width is that of all the columns. `threads` will share the blocks.
  Blocks(Radices& radices, const Columns::Shape& shape, int threads);

  Index count() const { return count_; }
  const Columns& columns() const { return columns_; }
  /// For one thread.
  Index work_bytes() const {
    return core::worker_pitch(core::round_up(columns_.work_bytes(), line_bytes), threads_);
  }

  /// Blocks start where that array's cache lines do, however it is aligned. So the last may be
  /// empty.
  Block at(Index index, const std::byte* array) const {
    const auto address = reinterpret_cast<std::uintptr_t>(array);
    const auto shift = static_cast<Index>(address & shift_mask_);
    const Index first = std::max(index * block_bytes_ - shift, Index{0});
    return {first,
            (std::min((index + 1) * block_bytes_ - shift, row_bytes_) - first) >> size_bits_};
  }

  /// All the blocks, with a work array for each thread.
  void run(const std::byte* from, std::byte* to, std::byte* work, Prefetch* prefetch) const;

 private:
  int threads_, size_bits_;
  Index row_bytes_, block_bytes_;
  std::uintptr_t shift_mask_;
  Index count_;
  Columns columns_;
};

}  // namespace crossfft::simd
