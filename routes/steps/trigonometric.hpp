#pragma once

#include "routes/steps/steps.hpp"

namespace crossfft::routes {

/// A DCT or DST along one axis: fold, a Fourier transform, unfold.
StepPtr trigonometric_step(core::Device& device, const Problem& problem);

}  // namespace crossfft::routes
