// The platform of a build without CUDA.
#include "backends/cuda/cufft_habits.hpp"
#include "backends/cuda/platform.hpp"
#include "core/system/failure.hpp"

namespace crossfft::cuda {
namespace {

class Absent final : public core::Platform {
 public:
  const core::GpuLibrary& library() const override { return cufft_library(); }
  bool started() const override { return false; }
  bool has_started(int /*index*/) const override { return false; }
  int device_count() override { return 0; }
  std::string no_device_reason() override { return "crossfft was built without CUDA"; }
  std::string description() override { return {}; }
  GpuInfo info(int /*index*/) override { core::fail(Errc::no_device, no_device_reason()); }
  core::Device& device(int /*index*/) override { core::fail(Errc::no_device, no_device_reason()); }
  std::optional<int> holder_of(const std::byte* /*address*/) override { return {}; }
  std::optional<int> owner_of(core::QueueId /*queue*/) override { return {}; }
};

}  // namespace

core::Platform& platform() {
  static auto* const absent = new Absent;
  return *absent;
}

}  // namespace crossfft::cuda
