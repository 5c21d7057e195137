#pragma once

#include <crossfft/detail/export.hpp>
#include <crossfft/extents.hpp>
#include <crossfft/view.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace crossfft {

/// What the library found on this machine.
struct SystemInfo {
  std::string version{};      ///< crossfft's
  std::string cpu_library{};  ///< each CPU engine, with its instruction set or version
  int cores = 1;              ///< within the affinity mask and the cgroup quota
  std::string gpu_library{};  ///< CUDA's and cuFFT's versions; empty if there is no GPU
  int gpus = 0;
  std::string no_gpu_reason{};  ///< empty if there is one
  std::string profile_path{};
  std::string no_profile_reason{};  ///< empty if the profile is in use
};

struct GpuInfo {
  std::string name{};
  std::int64_t memory = 0;  ///< bytes
};

namespace detail {
CROSSFFT_API std::shared_ptr<const SystemInfo> system_info();
CROSSFFT_API std::shared_ptr<const GpuInfo> gpu_info(std::int64_t device);
}  // namespace detail

/// Cores within the affinity mask and the cgroup quota.
CROSSFFT_API int cpu_count();

/// Usable GPUs: 0 without a driver, without cuFFT, or in a build without CUDA.
CROSSFFT_API int gpu_count();

/// `Memory::device` if there is a GPU, unless `CROSSFFT_POLICY` is `cpu`; otherwise `Memory::host`.
CROSSFFT_API Memory device_if_available();

/// What `tune` calls with the part done, from 0 to 1, and what it is measuring.
using Progress = std::function<void(double, const std::string&)>;

/// Measures this machine, in about a minute, and stores its profile where plans look for it or
/// else at `path`. Returns where. The machine should be otherwise idle.
CROSSFFT_API std::string tune(const Progress& progress = {}, const std::string& path = {});

inline SystemInfo system_info() { return *detail::system_info(); }  ///< Describes this machine.
inline GpuInfo gpu_info(Count device = 0) { return *detail::gpu_info(device); }

}  // namespace crossfft
