#include <bit>

#include "backends/cuda/context.hpp"
#include "backends/cuda/cufft_habits.hpp"
#include "backends/cuda/fused/steps.hpp"
#include "backends/cuda/kernels.hpp"
#include "backends/cuda/status.hpp"
#include "core/system/failure.hpp"
#include "core/system/host.hpp"

namespace crossfft::cuda {
namespace {

using core::EventId;
using core::Index;
using core::QueueId;

cudaStream_t native(QueueId queue) { return reinterpret_cast<cudaStream_t>(queue); }
cudaEvent_t native(EventId event) { return reinterpret_cast<cudaEvent_t>(event); }

class CudaLauncher final : public Launcher {
 public:
  explicit CudaLauncher(int device) : device_(device) {}

  int prepare(const Launch& launch) override {
    const int most_shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    if (launch.shared_bytes > most_shared_bytes) return 0;
    const void* const function = entry_of(launch).function;
    // The most, since other plans run the same kernel.
    check(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               most_shared_bytes),
          "loading a kernel");
    int blocks = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, launch.threads,
                                                        launch.shared_bytes),
          "loading a kernel");
    return blocks * attribute(cudaDevAttrMultiProcessorCount);
  }

  void start(const Launch& launch, const std::byte* in, std::byte* out, QueueId queue) override {
    const auto [function, kernel] = entry_of(launch);
    std::array<void*, 3> arguments{const_cast<void*>(kernel), static_cast<void*>(&in),
                                   static_cast<void*>(&out)};
    check(cudaLaunchKernel(function, static_cast<unsigned>(launch.blocks),
                           static_cast<unsigned>(launch.threads), arguments.data(),
                           launch.shared_bytes, native(queue)),
          "launching a kernel");
  }

 private:
  int attribute(cudaDeviceAttr name) const {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, name, device_), "asking about the GPU");
    return value;
  }

  int device_;
};

class CudaDevice final : public core::Device {
 public:
  explicit CudaDevice(Context& context) : context_(context), launcher_(context.index()) {}

  int index() const override { return context_.index(); }
  core::GpuIdentity identity() override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index()), "asking about a GPU");
    return {std::to_array(properties.uuid.bytes), static_cast<Index>(properties.totalGlobalMem)};
  }
  ThreadState enter() override { return context_.enter(); }
  void leave(ThreadState before) noexcept override { context_.leave(before); }

  std::byte* allocate(Index bytes, Memory memory) override {
    void* address = nullptr;
    const bool pinned = memory == Memory::pinned;
    if (pinned) core::require_host_memory(bytes, "a pinned buffer");
    const cudaError_t status =
        pinned ? cudaHostAlloc(&address, bytes, cudaHostAllocPortable | cudaHostAllocMapped)
               : cudaMalloc(&address, bytes);
    if (status != cudaSuccess) {
      report(status, core::text("allocating ", core::bytes_text(bytes),
                                pinned ? " of pinned memory" : " on the GPU")
                         .c_str());
    }
    return static_cast<std::byte*>(address);
  }

  void release(std::byte* address, Memory memory) noexcept override {
    context_.release(
        [&] { return memory == Memory::pinned ? cudaFreeHost(address) : cudaFree(address); });
  }

  bool pin(std::byte* address, Index bytes) override {
    if (cudaHostRegister(address, bytes, cudaHostRegisterPortable | cudaHostRegisterMapped) ==
        cudaSuccess) {
      return true;
    }
    cudaGetLastError();
    return false;
  }
  void unpin(std::byte* address) noexcept override {
    context_.release([&] { cudaHostUnregister(address); });
  }

  Index free_memory() override {
    std::size_t free = 0;
    std::size_t total = 0;
    check(cudaMemGetInfo(&free, &total), "asking for free GPU memory");
    return static_cast<Index>(free);
  }

  core::Location locate(const std::byte* address) override {
    cudaPointerAttributes found{};
    check(cudaPointerGetAttributes(&found, address), "asking CUDA about a pointer");
    auto* const reachable = static_cast<std::byte*>(found.devicePointer);
    switch (found.type) {
      case cudaMemoryTypeHost: return {Memory::pinned, core::Location::any_device, reachable, true};
      case cudaMemoryTypeManaged:
        return {Memory::device, core::Location::any_device, reachable, true};
      case cudaMemoryTypeDevice: return {Memory::device, found.device, reachable, false};
      default: return {};
    }
  }

  std::byte* allocate_shared(Index bytes, core::MemoryHandle& handle) override {
    // CUDA shares whole pages of 2 MiB, and would put other arrays into the rest of one.
    core::DeviceMemory memory =
        core::allocate(*this, core::round_up(bytes, 2 * core::MiB), Memory::device);
    cudaIpcMemHandle_t made{};
    check(cudaIpcGetMemHandle(&made, memory.get()), "sharing GPU memory");
    handle = std::bit_cast<core::MemoryHandle>(made);
    return memory.release();
  }
  std::byte* open_shared(const core::MemoryHandle& handle) override {
    void* address = nullptr;
    check(cudaIpcOpenMemHandle(&address, std::bit_cast<cudaIpcMemHandle_t>(handle),
                               cudaIpcMemLazyEnablePeerAccess),
          "opening another process's GPU memory");
    return static_cast<std::byte*>(address);
  }
  void close_shared(std::byte* address) noexcept override {
    context_.release([&] { cudaIpcCloseMemHandle(address); });
  }

  QueueId create_queue(bool follows_default) override {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream,
                                    follows_default ? cudaStreamDefault : cudaStreamNonBlocking),
          "creating a stream");
    return reinterpret_cast<QueueId>(stream);
  }
  void release(QueueId queue) noexcept override {
    context_.release([&] { cudaStreamDestroy(native(queue)); });
  }
  void synchronize(QueueId queue) override {
    check(cudaStreamSynchronize(native(queue)), "work on the GPU");
  }

  std::uint64_t capture_id(QueueId queue) override {
    auto status = cudaStreamCaptureStatusNone;
    unsigned long long id = 0;
    check(cudaStreamGetCaptureInfo(native(queue), &status, &id), "asking about a stream");
    return status == cudaStreamCaptureStatusNone ? 0 : id + 1;
  }

  EventId create_event() override {
    cudaEvent_t event = nullptr;
    check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    return reinterpret_cast<EventId>(event);
  }
  void release(EventId event) noexcept override {
    context_.release([&] { cudaEventDestroy(native(event)); });
  }
  void record(EventId event, QueueId queue, bool outlives_capture) override {
    check(cudaEventRecordWithFlags(
              native(event), native(queue),
              outlives_capture ? cudaEventRecordExternal : cudaEventRecordDefault),
          "recording an event");
  }
  void wait(QueueId queue, EventId event, bool outlives_capture) override {
    check(cudaStreamWaitEvent(native(queue), native(event),
                              outlives_capture ? cudaEventWaitExternal : cudaEventWaitDefault),
          "ordering two streams");
  }
  bool is_done(EventId event) override {
    const cudaError_t status = cudaEventQuery(native(event));
    if (status == cudaErrorNotReady) return false;
    check(status, "work on the GPU");
    return true;
  }

  void copy(const core::Copy& c, QueueId queue) override {
    check(c.rows == 1 ? cudaMemcpyAsync(c.to, c.from, c.row_bytes, cudaMemcpyDefault, native(queue))
                      : cudaMemcpy2DAsync(c.to, c.to_pitch, c.from, c.from_pitch, c.row_bytes,
                                          c.rows, cudaMemcpyDefault, native(queue)),
          "copying to or from the GPU");
  }
  void fill(std::byte* address, Index bytes, std::byte value, QueueId queue) override {
    check(cudaMemsetAsync(address, std::to_integer<int>(value), bytes, native(queue)),
          "filling GPU memory");
  }
  void launch(const core::Kernel& kernel, core::Data from, core::Data to, QueueId queue) override {
    check(launch_kernel(kernel, from, to, native(queue)), "launching a kernel");
  }
  void call(void (*function)(void*), void* context, QueueId queue) override {
    check(cudaLaunchHostFunc(native(queue), function, context), "queueing CPU work on a stream");
  }

  const core::GpuLibrary& library() const override { return cufft_library(); }
  core::Planned<core::Step> plan_fft(const core::Problem& problem) override {
    return plan_safely(*this, problem, [&] { return cuda::plan_fft(context_, problem); });
  }
  core::StepPtr plan_scaled(const core::Problem& problem) override {
    return cuda::plan_scaled(*this, launcher_, problem);
  }
  std::unique_ptr<core::Fuser> make_fuser(const core::Problem& transforms) override {
    return cuda::make_fuser(*this, launcher_, transforms);
  }

 private:
  Context& context_;
  CudaLauncher launcher_;
};

}  // namespace

std::unique_ptr<core::Device> make_device(Context& context) {
  return std::make_unique<CudaDevice>(context);
}

}  // namespace crossfft::cuda
