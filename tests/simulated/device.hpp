#pragma once

#include "core/device.hpp"

namespace testing {

/// Two GPUs made of host memory, which lets every route run without one. It is no evidence about
/// a real GPU.
crossfft::core::Platform& simulated_platform();

}  // namespace testing
