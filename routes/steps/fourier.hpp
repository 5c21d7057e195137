// Complex and real Fourier transforms on a GPU, of as many axes as its library takes.
#pragma once

#include "routes/steps/steps.hpp"

namespace crossfft::routes {

/// How much of the batch to give to one step.
Index fourier_tile_bytes(const core::GpuLibrary& library, const Problem& problem, Sites sites);

StepPtr fourier_step(core::Device& device, const Problem& problem, Sites sites);

}  // namespace crossfft::routes
