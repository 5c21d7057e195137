#pragma once

#include "core/device.hpp"

namespace crossfft::cuda {

/// NVIDIA's GPUs. The build links either platform.cpp or absent.cpp.
core::Platform& platform();

}  // namespace crossfft::cuda
