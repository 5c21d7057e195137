#include "backends/cuda/status.hpp"

#include "core/system/failure.hpp"

namespace crossfft::cuda {
namespace {

/// Faults after which every CUDA call of the process fails.
bool is_sticky(cudaError_t status) {
  switch (static_cast<int>(status)) {
    case cudaErrorIllegalAddress:
    case cudaErrorLaunchTimeout:
    case cudaErrorAssert:
    case cudaErrorHardwareStackError:
    case cudaErrorIllegalInstruction:
    case cudaErrorMisalignedAddress:
    case cudaErrorInvalidAddressSpace:
    case cudaErrorInvalidPc:
    case cudaErrorLaunchFailure:
    case cudaErrorECCUncorrectable:
    case cudaErrorMpsClientTerminated:
    case cudaErrorExternalDevice:
    // cudaErrorContained and cudaErrorTensorMemoryLeak, which CUDA 12.0 does not name.
    case 226:
    case 721: return true;
    default: return false;
  }
}

const char* outlook(cudaError_t status) {
  return is_sticky(status) ? "; the device is lost until the process ends" : "";
}

}  // namespace

// By number, since CUDA releases add and drop these names.
std::string name_of(cufftResult status) {
  switch (static_cast<int>(status)) {
    case 1: return "CUFFT_INVALID_PLAN";
    case 2: return "CUFFT_ALLOC_FAILED";
    case 4: return "CUFFT_INVALID_VALUE";
    case 5: return "CUFFT_INTERNAL_ERROR";
    case 6: return "CUFFT_EXEC_FAILED";
    case 7: return "CUFFT_SETUP_FAILED";
    case 8: return "CUFFT_INVALID_SIZE";
    case 11: return "CUFFT_INVALID_DEVICE";
    case 13: return "CUFFT_NO_WORKSPACE";
    case 14: return "CUFFT_NOT_IMPLEMENTED";
    case 16: return "CUFFT_NOT_SUPPORTED";
    case 17: return "CUFFT_MISSING_DEPENDENCY";
    case 18: return "CUFFT_NVRTC_FAILURE";
    case 19: return "CUFFT_NVJITLINK_FAILURE";
    default: return core::text("cuFFT status ", static_cast<int>(status));
  }
}

void report(cudaError_t status, const char* doing) {
  cudaGetLastError();  // or the next kernel launch would report it again
  core::fail(status == cudaErrorMemoryAllocation ? Errc::out_of_memory : Errc::backend_failure,
             doing, " failed: ", cudaGetErrorString(status), outlook(status));
}

void report(cufftResult status, const char* doing) {
  // cuFFT does not say when it failed of an earlier fault, but any CUDA call then does.
  std::size_t bytes = 0;
  const cudaError_t earlier = cudaMemGetInfo(&bytes, &bytes);
  if (is_sticky(earlier)) report(earlier, doing);
  core::fail(status == CUFFT_ALLOC_FAILED ? Errc::out_of_memory : Errc::backend_failure, doing,
             " failed: ", name_of(status));
}

}  // namespace crossfft::cuda
