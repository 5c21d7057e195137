// The sizes at which the engine changes its ways. They were chosen with bench-cpu.
#pragma once

#include "core/system/host.hpp"

namespace crossfft::simd::sizes {

using core::Index;
using core::KiB;
using core::MiB;

// Short transforms go to a kernel together, until they fill this much.
constexpr Index group_bytes = 8 * KiB;
// A block of columns, or a tile of short transforms of several axes, stays in the first-level
// cache.
constexpr Index block_bytes = 16 * KiB;
// Passes over more than this go depth first.
constexpr Index first_level_bytes = 24 * KiB;
// A longer row would leave no room in the second-level cache for its twiddles and the next row.
constexpr Index cached_row_bytes = 256 * KiB;
// A block of longer columns would outgrow that cache even if it were one line wide.
constexpr Index longest_column = 32 * KiB;

// From cold memory, a block of columns takes runs of two to four cache lines, as its length allows.
constexpr Index cold_block_bytes = 256 * KiB;
constexpr Index least_cold_run_bytes = 128;
constexpr Index most_cold_run_bytes = 256;

// Threads that share a smaller transform lose more by passing its data around than they gain.
constexpr Index shared_bytes = 96 * KiB;

/// Whether rows that far apart crowd into a few sets of a cache.
constexpr bool aliases(Index stride) { return stride % KiB == 0; }

/// Rows that far apart spread over all the sets.
constexpr Index odd_lines(Index bytes) {
  return (core::ceil_div(bytes, core::line_bytes) | 1) * core::line_bytes;
}

/// Whether a sweep over that much finds it in no second-level cache.
inline bool is_cold(Index bytes, int threads) {
  return bytes > core::second_level_cache_bytes() * std::min(threads, 4);
}

}  // namespace crossfft::simd::sizes
