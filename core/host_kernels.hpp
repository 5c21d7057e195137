#pragma once

#include "core/kernels.hpp"

namespace crossfft::core {

/// Runs a kernel on the calling thread. A Remap is better served by HostRemap.
void run_on_host(const Kernel& kernel, Data from, Data to);

}  // namespace crossfft::core
