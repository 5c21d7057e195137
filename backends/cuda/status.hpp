// CUDA's and cuFFT's status codes as Errors.
#pragma once

#include <cuda_runtime_api.h>
#include <cufft.h>

#include <string>

namespace crossfft::cuda {

std::string name_of(cufftResult status);

[[noreturn]] void report(cudaError_t status, const char* doing);
[[noreturn]] void report(cufftResult status, const char* doing);

template <class Status>
void check(Status status, const char* doing) {
  if (static_cast<int>(status) != 0) report(status, doing);
}

}  // namespace crossfft::cuda
