#include "backends/cuda/libraries.hpp"

#include <dlfcn.h>

#include "backends/cuda/platform.hpp"
#include "core/system/failure.hpp"

namespace crossfft::cuda {

std::string Libraries::open() {
  constexpr int mode = RTLD_NOW | RTLD_LOCAL;
  void* const driver = dlopen("libcuda.so.1", mode);
  if (driver == nullptr) return "the NVIDIA driver (libcuda.so.1) cannot be loaded";

  const std::string name = core::text("libcufft.so.", CUFFT_VER_MAJOR);
  // A copy that the program has loaded comes first.
  void* cufft = dlopen(name.c_str(), mode | RTLD_NOLOAD);
  const auto load = [&](const std::string& path) {
    if (cufft == nullptr) cufft = dlopen(path.c_str(), mode);
  };
  for (const std::string& folder : library_folders()) load(core::text(folder, "/", name));
  for (const char* folder : {"", CROSSFFT_CUDA_LIBDIR "/", "/usr/local/cuda/lib64/"}) {
    load(folder + name);
  }
  if (cufft == nullptr) {
    return name + " cannot be loaded; install cuFFT or add its folder to LD_LIBRARY_PATH";
  }

  std::string missing;
  const auto find = [&]<class F>(void* library, const char* symbol, F& function) {
    function = reinterpret_cast<F>(dlsym(library, symbol));
    if (function == nullptr) missing = core::text("NVIDIA's libraries lack ", symbol);
  };
  find(driver, "cuCtxGetCurrent", get_context);
  find(driver, "cuCtxSetCurrent", set_context);
  find(driver, "cuCtxGetDevice", device_of_context);
  find(driver, "cuStreamGetCtx", context_of_stream);
  find(driver, "cuDevicePrimaryCtxGetState", device_state);
  find(driver, "cuPointerGetAttributes", pointer_attributes);
  find(driver, "cuThreadExchangeStreamCaptureMode", exchange_capture_mode);
  find(cufft, "cufftGetVersion", get_version);
  find(cufft, "cufftCreate", create);
  find(cufft, "cufftDestroy", destroy);
  find(cufft, "cufftSetAutoAllocation", set_auto_allocation);
  find(cufft, "cufftMakePlanMany64", make_plan);
  find(cufft, "cufftSetStream", set_stream);
  find(cufft, "cufftSetWorkArea", set_work_area);
  find(cufft, "cufftXtExec", execute);
  return missing;
}

}  // namespace crossfft::cuda
