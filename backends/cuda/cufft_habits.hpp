// What cuFFT is slow at and gets wrong. Nothing here needs CUDA, so every build has it: decisions
// for a described machine use it, and so does the tests' simulated device.
#pragma once

#include <functional>

#include "core/device.hpp"

namespace crossfft::cuda {

const core::GpuLibrary& cufft_library();

/// What `plan` makes of `problem`, unless cuFFT cannot be trusted with it.
core::Planned<core::Step> plan_safely(core::Device& device, const core::Problem& problem,
                                      const std::function<core::Planned<core::Step>()>& plan);

}  // namespace crossfft::cuda
