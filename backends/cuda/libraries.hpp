// The driver and cuFFT, opened on first need so that the library loads where they are missing.
#pragma once

#include <cuda.h>
#include <cufftXt.h>

#include <string>

namespace crossfft::cuda {

struct Libraries {
  /// Returns why not, or nothing.
  std::string open();

  decltype(&cuCtxGetCurrent) get_context = nullptr;
  decltype(&cuCtxSetCurrent) set_context = nullptr;
  // The runtime's forms of these may start GPU 0.
  decltype(&cuCtxGetDevice) device_of_context = nullptr;
  decltype(&cuStreamGetCtx) context_of_stream = nullptr;
  decltype(&cuDevicePrimaryCtxGetState) device_state = nullptr;
  decltype(&cuPointerGetAttributes) pointer_attributes = nullptr;
  decltype(&cuThreadExchangeStreamCaptureMode) exchange_capture_mode = nullptr;

  decltype(&cufftGetVersion) get_version = nullptr;
  decltype(&cufftCreate) create = nullptr;
  decltype(&cufftDestroy) destroy = nullptr;
  decltype(&cufftSetAutoAllocation) set_auto_allocation = nullptr;
  decltype(&cufftMakePlanMany64) make_plan = nullptr;
  decltype(&cufftSetStream) set_stream = nullptr;
  decltype(&cufftSetWorkArea) set_work_area = nullptr;
  decltype(&cufftXtExec) execute = nullptr;
};

}  // namespace crossfft::cuda
