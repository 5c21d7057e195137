// The thread counts and chunk sizes at which routes are timed, weighed and built.
#pragma once

#include <array>

#include "dispatch/choice.hpp"

namespace crossfft::dispatch {

inline constexpr std::array pipelined_chunks{256 * core::KiB, core::MiB, 4 * core::MiB,
                                             16 * core::MiB};
constexpr std::array staged_chunks{core::MiB, 2 * core::MiB, 4 * core::MiB, 8 * core::MiB};

/// In less GPU memory than this, passes spend their time launching and the CPU is faster.
constexpr Index least_room_for_passes = 4 * core::MiB;

/// A transform's two sides, or one and a library's usual work area.
inline Index gpu_bytes_for_one(const Problem& problem) { return 2 * problem.item_bytes(); }

/// Powers of two, then all.
std::vector<int> thread_ladder(int cores);

/// For a route that was not weighed. It balances the launches of many chunks against the first and
/// last, which overlap nothing.
Index usual_chunk_bytes(const Computation& work, RouteKind kind);

/// For a transform that the GPU cannot hold; nothing if it cannot be split.
std::optional<Choice> usual_passes(const Computation& work, Sites sites, int cores);

}  // namespace crossfft::dispatch
