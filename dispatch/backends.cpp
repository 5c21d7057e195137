#include "dispatch/backends.hpp"

#include <crossfft/system.hpp>

#include "backends/cuda/platform.hpp"
#include "backends/fftw/engine.hpp"
#include "core/problem/records.hpp"
#include "core/system/host.hpp"
#include "dispatch/profile/stored_profile.hpp"

namespace crossfft {
namespace dispatch {
namespace {

constinit core::CpuEngine* other_host = nullptr;
constinit core::Platform* other_platform = nullptr;

}  // namespace

core::CpuEngine& host_backend() { return other_host != nullptr ? *other_host : fftw::engine(); }
core::Platform& platform() {
  return other_platform != nullptr ? *other_platform : cuda::platform();
}

void use_backends(core::CpuEngine& host, core::Platform& gpus) {
  other_host = &host;
  other_platform = &gpus;
}

std::string why_no_device(core::Index index) {
  const int count = platform().device_count();
  if (count == 0) return platform().no_device_reason();
  return index < count ? ""
                       : core::text("there is no GPU ", index, "; the last is GPU ", count - 1);
}

core::Device& require_device(core::Index index, std::string_view wanted_by) {
  const std::string reason = why_no_device(core::not_negative(index, "device"));
  if (!reason.empty()) core::fail(Errc::no_device, wanted_by, " needs a GPU, but ", reason);
  return platform().device(static_cast<int>(index));
}

}  // namespace dispatch

int cpu_count() { return core::usable_cores(); }

int gpu_count() { return dispatch::platform().device_count(); }

std::shared_ptr<const SystemInfo> detail::system_info() {
  core::Platform& gpus = dispatch::platform();
  const auto stored = dispatch::stored_profile();
  std::string no_profile =
      stored->model ? dispatch::why_other_gpu(*stored->model, 0) : stored->why_ignored;
  if (!stored->model && no_profile.empty()) no_profile = "the machine has not been tuned";
  return std::make_shared<const SystemInfo>(SystemInfo{
      CROSSFFT_VERSION, dispatch::host_backend().description(), core::usable_cores(),
      gpus.description(), gpus.device_count(), gpus.no_device_reason(), stored->path, no_profile});
}

std::shared_ptr<const GpuInfo> detail::gpu_info(std::int64_t device) {
  return std::make_shared<const GpuInfo>(
      dispatch::platform().info(dispatch::require_device(device, "gpu_info").index()));
}

}  // namespace crossfft
