// Every kernel of rows, for the code that launches them.
#pragma once

#include "core/kernels/averaging_rows.hpp"
#include "core/kernels/band_rows.hpp"

namespace crossfft::core {

/// Calls `run` with the operation that computes any kernel of rows, in the kernel's own precision.
template <class RowKernel, class Run>
void run_rows(const RowKernel& kernel, Data from, Data to, Run run) {
  if (kernel.precision == Scalar::f32) return with_rows<float>(kernel, from, to, run);
  with_rows<double>(kernel, from, to, run);
}

}  // namespace crossfft::core
