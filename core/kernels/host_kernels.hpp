#pragma once

#include "core/kernels/kernels.hpp"

namespace crossfft::core {

/// Runs one of the kernels of operations. Those that may have a long row to themselves use threads.
void run_on_host(const Kernel& kernel, Data from, Data to, int threads = 1);

}  // namespace crossfft::core
