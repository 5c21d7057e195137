// Steps made of the fused kernels.
#pragma once

#include "backends/cuda/fused/kernels.hpp"
#include "core/device.hpp"

namespace crossfft::cuda {

/// See `GpuLibrary::fuses` and `scales`.
bool can_fuse(const core::Problem& transforms);
bool can_scale(const core::Problem& problem);

/// See `Device::make_fuser` and `plan_scaled`.
std::unique_ptr<core::Fuser> make_fuser(core::Device& device, Launcher& launcher,
                                        const core::Problem& transforms);
core::StepPtr plan_scaled(core::Device& device, Launcher& launcher, const core::Problem& problem);

}  // namespace crossfft::cuda
