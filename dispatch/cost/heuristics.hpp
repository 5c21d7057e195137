// Rules of thumb, for a machine that has not been measured.
#pragma once

#include "dispatch/choice.hpp"

namespace crossfft::dispatch {

/// Starting CUDA and loading cuFFT; then making each plan.
constexpr double usual_start_seconds = 0.7;
constexpr double usual_plan_seconds = 0.003;

/// A link moves a batch about twice as fast as the cores transform it.
constexpr double usual_gpu_share = 0.7;

/// As many of `cores` as pay.
Choice usual_cpu_choice(const Problem& problem, int cores);
Choice usual_gpu_choice(const Problem& problem, Sites sites, int cores);

/// The thread counts worth timing: powers of two, then all.
std::vector<int> thread_ladder(int cores);

/// What one run gains on the GPU, given that the size rule sends it there.
double usual_saving_seconds(const Problem& problem, int cores);

/// Balances the launches of many chunks against the first and last, which overlap nothing.
Index usual_chunk_bytes(const Problem& problem, RouteKind kind);

}  // namespace crossfft::dispatch
