// Launchers of the kernels in the .cu files.
#pragma once

#include <cuda_runtime_api.h>

#include "backends/cuda/fused/kernels.hpp"
#include "core/kernels/kernels.hpp"

// Spares each thread a copy of a kernel's argument. nvcc refuses it for GPUs before sm_70.
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
#define CROSSFFT_GRID_CONSTANT
#else
#define CROSSFFT_GRID_CONSTANT __grid_constant__
#endif

namespace crossfft::cuda {

/// Fails if the build holds no code that the current GPU can run.
cudaError_t find_kernels();

cudaError_t launch_remap(const core::Remap& kernel, core::Data from, core::Data to,
                         cudaStream_t stream);
cudaError_t launch_frames(const core::Frames& kernel, core::Data from, core::Data to,
                          cudaStream_t stream);
cudaError_t launch_medians(const core::Medians& kernel, core::Data from, core::Data to,
                           cudaStream_t stream);
cudaError_t launch_kernel(const core::Kernel& kernel, core::Data from, core::Data to,
                          cudaStream_t stream);

/// A fused kernel, and the first of its three arguments. The others are its input and its output.
struct FusedEntry {
  const void* function;
  const void* argument;
};
FusedEntry entry_of(const Launch& launch);

}  // namespace crossfft::cuda
