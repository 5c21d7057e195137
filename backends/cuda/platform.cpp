#include "backends/cuda/platform.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>
#include <vector>

#include "backends/cuda/context.hpp"
#include "backends/cuda/cufft_habits.hpp"
#include "backends/cuda/status.hpp"
#include "core/system/failure.hpp"

namespace crossfft::cuda {
namespace {

std::string version_text(int version) {
  return core::text(version / 1000, ".", version % 1000 / 10);
}

/// With no driver the count is left unwritten, and the version reads 0.
std::string count_devices(int& count) {
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return {};
  count = 0;
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return "no NVIDIA driver is installed";
  if (status == cudaSuccess || status == cudaErrorNoDevice) return "the NVIDIA driver shows no GPU";
  if (status == cudaErrorInsufficientDriver) {
    return core::text("the NVIDIA driver supports CUDA ", version_text(driver),
                      ", but this build needs ", version_text(CUDART_VERSION));
  }
  return core::text("CUDA does not start: ", cudaGetErrorString(status));
}

class Cuda final : public core::Platform {
 public:
  const core::GpuLibrary& library() const override { return cufft_library(); }
  bool started() const override {
    return probed_ && !inherited() &&
           std::any_of(contexts_.begin(), contexts_.end(),
                       [](const Context& c) { return c.started(); });
  }
  bool has_started(int index) const override {
    return started() && index < std::ssize(contexts_) && contexts_[index].started();
  }

  int device_count() override {
    probe();
    return inherited() ? 0 : static_cast<int>(devices_.size());
  }

  std::string no_device_reason() override {
    if (device_count() > 0) return {};
    return probed_ && !reason_.empty()
               ? reason_
               : "CUDA was started before this process was forked, and a child cannot use it";
  }

  std::string description() override {
    if (device_count() == 0) return {};
    int version = 0;
    libraries_.get_version(&version);
    return core::text("CUDA ", version_text(CUDART_VERSION), ", cuFFT ", version / 1000, ".",
                      version % 1000 / 100, ".", version % 100);
  }

  GpuInfo info(int index) override {
    const std::lock_guard lock(mutex_);
    if (const auto known = infos_.find(index); known != infos_.end()) return known->second;
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "asking about a GPU");
    return infos_[index] = {static_cast<const char*>(properties.name),
                            static_cast<std::int64_t>(properties.totalGlobalMem)};
  }

  core::Device& device(int index) override { return *devices_.at(index); }

  std::optional<int> holder_of(const std::byte* address) override {
    // Asked for one attribute alone, CUDA fails on pageable memory, which its sanitizer reports.
    unsigned type = 0;
    int index = 0;
    std::array names{CU_POINTER_ATTRIBUTE_MEMORY_TYPE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL};
    std::array<void*, 2> values{&type, &index};
    const bool is_known =
        device_count() > 0 &&
        libraries_.pointer_attributes(names.size(), names.data(), values.data(),
                                      reinterpret_cast<CUdeviceptr>(address)) == CUDA_SUCCESS &&
        type != 0;
    return is_known && index >= 0 && is_active(index) ? std::optional(index) : std::nullopt;
  }

  std::optional<int> owner_of(core::QueueId queue) override {
    if (device_count() == 0) return {};
    CUcontext context = nullptr;
    if (libraries_.context_of_stream(reinterpret_cast<CUstream>(queue), &context) == CUDA_SUCCESS) {
      CUcontext before = nullptr;
      CUdevice index = 0;
      libraries_.get_context(&before);
      if (before != context) libraries_.set_context(context);
      const CUresult status = libraries_.device_of_context(&index);
      if (before != context) libraries_.set_context(before);
      if (status == CUDA_SUCCESS) return index;
    }
    for (int index = 0; index < device_count(); ++index) {
      if (is_active(index)) return index;
    }
    return {};
  }

 private:
  /// Whether this library or the host program has started that GPU.
  bool is_active(int index) const {
    unsigned flags = 0;
    int active = 0;
    return libraries_.device_state(index, &flags, &active) == CUDA_SUCCESS && active != 0;
  }

  bool inherited() const { return generation_ != core::fork_generation(); }

  void probe() {
    if (probed_) return;
    const std::lock_guard lock(mutex_);
    if (generation_ != 0) return;
    generation_ = core::fork_generation();
    int count = 0;
    reason_ = count_devices(count);
    if (reason_.empty()) reason_ = libraries_.open();
    for (int index = 0; reason_.empty() && index < count; ++index) {
      devices_.push_back(make_device(contexts_.emplace_back(libraries_, index)));
    }
    probed_ = true;
  }

  core::ForkSafeMutex mutex_;
  std::atomic<bool> probed_{false};
  std::uint32_t generation_ = 0;  // of the process that probed
  std::string reason_;
  Libraries libraries_;
  std::map<int, GpuInfo> infos_;  // asking takes milliseconds
  std::deque<Context> contexts_;
  std::vector<std::unique_ptr<core::Device>> devices_;
};

}  // namespace

core::Platform& platform() {
  static auto* const cuda = new Cuda;
  return *cuda;
}

}  // namespace crossfft::cuda
