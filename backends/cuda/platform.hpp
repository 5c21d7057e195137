#pragma once

#include "core/device.hpp"

namespace crossfft::cuda {

/// NVIDIA's GPUs. The build links either platform.cpp or absent.cpp.
core::Platform& platform();

/// Where to look for cuFFT before the system's folders. Fill it before the platform is first used.
inline std::vector<std::string>& library_folders() {
  static auto* const folders = new std::vector<std::string>;
  return *folders;
}

}  // namespace crossfft::cuda
