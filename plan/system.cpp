#include <crossfft/system.hpp>

#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/policy.hpp"
#include "dispatch/profile/stored_profile.hpp"

namespace crossfft {

int cpu_count() { return core::usable_cores(); }

int gpu_count() { return dispatch::platform().device_count(); }

Memory device_if_available() {
  const bool is_wanted = dispatch::resolve(nullptr)->rule != dispatch::Rule::cpu;
  return is_wanted && gpu_count() > 0 ? Memory::device : Memory::host;
}

std::shared_ptr<const SystemInfo> detail::system_info() {
  std::string engines;
  for (const core::CpuEngine* engine : dispatch::backends().engines) {
    engines += (engines.empty() ? "" : "; ") + engine->description();
  }
  core::Platform& gpus = dispatch::platform();
  const auto stored = dispatch::stored_profile();
  std::string no_profile =
      stored->model ? dispatch::why_other_gpu(*stored->model, 0) : stored->why_ignored;
  if (!stored->model && no_profile.empty()) no_profile = "the machine has not been tuned";
  return std::make_shared<const SystemInfo>(
      SystemInfo{CROSSFFT_VERSION, engines, core::usable_cores(), gpus.description(),
                 gpus.device_count(), gpus.no_device_reason(), stored->path, no_profile});
}

std::shared_ptr<const GpuInfo> detail::gpu_info(std::int64_t device) {
  const int index = dispatch::require_device(device, "gpu_info needs a GPU").index();
  return std::make_shared<const GpuInfo>(dispatch::platform().info(index));
}

}  // namespace crossfft
