// At some odd lengths cuFFT packs two real rows into one complex transform, so that a NaN, or a
// loud row's rounding, reaches another row. No rule says at which, so each plan is tried.
#pragma once

#include "routes/route.hpp"

namespace crossfft::routes {

inline bool may_mix_rows(const Problem& problem) {
  return problem.has_half_spectrum() && problem.shape.back() % 2 == 1 && problem.batch() > 1;
}

/// Whether it is known, or too dear to find out.
bool surely_mixes_rows(const Problem& problem);

/// Runs `fft` with NaN in its first transform and looks at the others.
bool mixes_rows(core::Device& device, const Problem& problem, const core::Step& fft);

}  // namespace crossfft::routes
