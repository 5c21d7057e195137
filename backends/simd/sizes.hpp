// The sizes at which the engine changes its ways. They suit 32 KiB or more of first-level cache, and
// 1 MiB or more of second-level cache, to a core.
#pragma once

#include "backends/simd/knob.hpp"
#include "core/problem/element.hpp"

namespace crossfft::simd::sizes {

using core::Index;
using core::KiB;
using core::MiB;

// Short transforms go to a kernel together, until they fill this much.
#define group_bytes_ IKNOB(GROUP, 8192)
// Passes over more than this go depth first.
constexpr Index first_level_bytes = 24 * KiB;
// Addresses a multiple of this apart share few sets of the first-level cache.
constexpr Index aliasing_bytes = 2 * KiB;

inline bool aliases(Index stride) { return stride % IKNOB(ALI, 1024) == 0; }
inline bool is_cold(Index bytes, int threads) { return threads > 1 ? bytes > IKNOB(TCOLD, 1024 * KiB) : bytes > IKNOB(COLD, 1024 * KiB); }

}  // namespace crossfft::simd::sizes
