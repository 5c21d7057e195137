// Complex and real Fourier transforms of up to Device::max_fft_rank axes.
#pragma once

#include "routes/steps/steps.hpp"

namespace crossfft::routes {

/// How much of the batch to give to one step.
Index fourier_tile_bytes(const Problem& problem, Sites sites);

StepPtr fourier_step(core::Device& device, const Problem& problem, Sites sites);

}  // namespace crossfft::routes
