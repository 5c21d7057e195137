// All that the routes know of a GPU. A backend that implements it gets every route.
#pragma once

#include <crossfft/error.hpp>
#include <crossfft/system.hpp>
#include <crossfft/view.hpp>
#include <optional>

#include "core/fusion.hpp"
#include "core/kernels/kernels.hpp"
#include "core/problem/problem.hpp"
#include "core/step.hpp"

namespace crossfft::core {

using EventId = struct EventTag*;

/// Rows of bytes, between any two kinds of memory.
struct Copy {
  static constexpr Index max_pitch = (Index{1} << 31) - 1;

  std::byte* to = nullptr;
  const std::byte* from = nullptr;
  Index row_bytes = 0;
  Index rows = 1;
  Index to_pitch = 0;
  Index from_pitch = 0;
};

/// What an address really is.
struct Location {
  static constexpr int any_device = -1;

  Memory memory = Memory::host;
  int device = any_device;
  std::byte* device_address = nullptr;  ///< for kernels; null for pageable memory
  bool host_readable = true;
};

/// The same in every process, whatever number each gives the GPU.
struct GpuIdentity {
  std::array<char, 16> uuid{};
  Index memory_bytes = 0;
};

/// Names a GPU's memory to the other processes of its node.
using MemoryHandle = std::array<char, 64>;

/// What a platform's FFT library can do and what it costs, which is known without a GPU.
class GpuLibrary : public Interface {
 public:
  struct Figures {
    const char* runtime;   ///< the name of what must be started
    double start_seconds;  ///< once in a process
    double plan_seconds;
    std::size_t max_rank;     ///< of one transform
    Index single_pass_bytes;  ///< a transform up to this large takes one kernel
    Index short_row_bytes;    ///< shorter ones are read in bursts too small for PCIe
  };
  virtual Figures figures() const = 0;

  /// Whether it is safe and quick to give it that side where it lies, in device or pinned memory.
  virtual bool reads_directly(const Problem& problem, Memory memory) const = 0;
  virtual bool writes_directly(const Problem& problem, Memory memory) const = 0;

  /// The most of a batch that one plan should have.
  virtual Index most_bytes(const Problem& problem) const = 0;

  /// Whether its usual devices answer `make_fuser`, or `plan_scaled`, for that problem.
  virtual bool fuses(const Problem& /*transforms*/) const { return false; }
  virtual bool scales(const Problem& /*problem*/) const { return false; }
};

/// Calls throw Error, are thread safe and, but for releases, are made within a DeviceScope.
class Device : public Interface {
 public:
  struct ThreadState {
    void* context = nullptr;
    int capture_mode = 0;
  };

  virtual int index() const = 0;
  virtual GpuIdentity identity() = 0;

  /// Makes the device current, starting it if need be. Returns what `leave` restores.
  virtual ThreadState enter() = 0;
  virtual void leave(ThreadState before) noexcept = 0;

  /// Device or pinned memory.
  virtual std::byte* allocate(Index bytes, Memory memory) = 0;
  virtual void release(std::byte* address, Memory memory) noexcept = 0;
  /// Pins a caller's pageable memory. False if it cannot be.
  virtual bool pin(std::byte* address, Index bytes) = 0;
  virtual void unpin(std::byte* address) noexcept = 0;
  virtual Index free_memory() = 0;
  virtual Location locate(const std::byte* address) = 0;

  /// Device memory that other processes may open. They close it before it is released, or use it no
  /// more.
  virtual std::byte* allocate_shared(Index bytes, MemoryHandle& handle) = 0;
  /// Throws if this GPU cannot reach it.
  virtual std::byte* open_shared(const MemoryHandle& handle) = 0;
  virtual void close_shared(std::byte* address) noexcept = 0;

  virtual QueueId create_queue(bool follows_default) = 0;
  virtual void release(QueueId queue) noexcept = 0;
  virtual void synchronize(QueueId queue) = 0;
  /// Names the graph that the queue is being captured into; 0 if there is none.
  virtual std::uint64_t capture_id(QueueId queue) = 0;

  /// An event that `outlives_capture` orders a captured graph against work outside it.
  virtual EventId create_event() = 0;
  virtual void release(EventId event) noexcept = 0;
  virtual void record(EventId event, QueueId queue, bool outlives_capture) = 0;
  virtual void wait(QueueId queue, EventId event, bool outlives_capture) = 0;
  virtual bool is_done(EventId event) = 0;

  virtual void copy(const Copy& copy, QueueId queue) = 0;
  virtual void fill(std::byte* address, Index bytes, std::byte value, QueueId queue) = 0;
  virtual void launch(const Kernel& kernel, Data from, Data to, QueueId queue) = 0;
  /// Runs a host function in the queue's order. It may not call the device.
  virtual void call(void (*function)(void*), void* context, QueueId queue) = 0;

  virtual const GpuLibrary& library() const = 0;
  /// An unscaled Fourier transform of native elements, with both pointers aligned for a complex
  /// one, and each side packed or as the library takes it directly. A real inverse needs Hermitian
  /// input and destroys it. A real transform may be declined, and then runs as a complex one.
  virtual Planned<Step> plan_fft(const Problem& problem) = 0;

  // A device may offer these, and is null otherwise. Every route works without them.

  /// All of a problem between aligned arrays in device memory, in one pass: it scales, and its real
  /// inverse takes any bins and keeps them.
  virtual StepPtr plan_scaled(const Problem& /*problem*/) { return nullptr; }
  /// For an operation on such transforms of one axis.
  virtual std::unique_ptr<Fuser> make_fuser(const Problem& /*transforms*/) { return nullptr; }
};

/// A vendor's GPUs. Only the first three are free: the rest may load the driver.
class Platform : public Interface {
 public:
  virtual const GpuLibrary& library() const = 0;
  /// Any GPU, and the one of that number.
  virtual bool started() const = 0;
  virtual bool has_started(int index) const = 0;
  virtual int device_count() = 0;
  virtual std::string no_device_reason() = 0;
  virtual std::string description() = 0;
  virtual GpuInfo info(int index) = 0;
  virtual Device& device(int index) = 0;

  /// These two start no GPU, and answer only with one that the process has started.
  virtual std::optional<int> holder_of(const std::byte* address) = 0;
  /// The default queue is that of the calling thread's GPU or, if it has none, of the first.
  virtual std::optional<int> owner_of(QueueId queue) = 0;
};

class DeviceScope {
 public:
  explicit DeviceScope(Device& device) : device_(device), before_(device.enter()) {}
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() { device_.leave(before_); }

 private:
  Device& device_;
  Device::ThreadState before_;
};

struct ReleaseHandle {
  Device* device = nullptr;
  void operator()(QueueId queue) const { device->release(queue); }
  void operator()(EventId event) const { device->release(event); }
};

struct ReleaseMemory {
  Device* device = nullptr;
  Memory memory = Memory::device;
  void operator()(std::byte* address) const { device->release(address, memory); }
};

using Queue = std::unique_ptr<QueueTag, ReleaseHandle>;
using Event = std::unique_ptr<EventTag, ReleaseHandle>;
using DeviceMemory = std::unique_ptr<std::byte, ReleaseMemory>;

inline Queue make_queue(Device& device, bool follows_default) {
  return {device.create_queue(follows_default), {&device}};
}
inline Event make_event(Device& device) { return {device.create_event(), {&device}}; }
inline DeviceMemory allocate(Device& device, Index bytes, Memory memory) {
  return {device.allocate(bytes, memory), {&device, memory}};
}

/// Runs `work`. If that throws, waits for the queues first, unless a graph is capturing them:
/// nothing may still touch the caller's memory once the caller has the error.
template <class Queues = std::initializer_list<QueueId>, class Work>
void run_or_drain(Device& device, const Queues& queues, const Work& work,
                  bool captured = false) try {
  work();
} catch (...) {
  for (const auto& queue : queues) {
    try {
      if (!captured) device.synchronize(std::to_address(queue));
    } catch (...) {  // the first failure is the one to report
    }
  }
  throw;
}

/// Runs `work`, which uses `queue`, and waits for the queue even if it throws.
template <class Work>
void run_and_wait(Device& device, QueueId queue, const Work& work) {
  run_or_drain(device, {queue}, [&] {
    work();
    device.synchronize(queue);
  });
}

}  // namespace crossfft::core
