// Rules of thumb, for a machine that has not been measured.
#pragma once

#include "dispatch/choice.hpp"

namespace crossfft::dispatch {

/// PCIe moves a batch about twice as fast as the cores transform it.
constexpr double usual_gpu_share = 0.7;

/// In less GPU memory than this, passes spend their time launching and the CPU is faster.
constexpr Index least_room_for_passes = 4 * core::MiB;

/// A transform's two sides, or one and a library's usual work area.
inline Index gpu_bytes_for_one(const Problem& problem) { return 2 * problem.item_bytes(); }

/// On as many of `cores` as pay. With no engine named, on the one that states the lowest cost.
Choice usual_cpu_choice(const Problem& problem, int cores, std::string_view engine = {});
Choice usual_gpu_choice(const Computation& work, Sites sites, int cores);
/// For a transform that the GPU cannot hold; nothing if it cannot be split.
std::optional<Choice> usual_passes(const Computation& work, Sites sites, int cores);

/// The thread counts worth timing: powers of two, then all.
std::vector<int> thread_ladder(int cores);

/// What one run gains on the GPU, given that the size rule sends it there.
double usual_saving_seconds(const Problem& problem, const Choice& on_cpu);

/// Balances the launches of many chunks against the first and last, which overlap nothing.
Index usual_chunk_bytes(const Computation& work, RouteKind kind);

}  // namespace crossfft::dispatch
