#pragma once

#include "core/kernels/kernels.hpp"

namespace crossfft::core {

/// Runs one of the spectral kernels on the calling thread.
void run_on_host(const Kernel& kernel, Data from, Data to);

}  // namespace crossfft::core
