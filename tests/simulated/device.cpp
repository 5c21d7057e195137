#include "tests/simulated/device.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <map>

#include "backends/cuda/cufft_habits.hpp"
#include "backends/cuda/fused/steps.hpp"
#include "core/kernels/all_rows.hpp"
#include "core/kernels/host_kernels.hpp"
#include "core/kernels/remap.hpp"
#include "core/system/failure.hpp"
#include "core/system/fork.hpp"
#include "core/system/host.hpp"
#include "tests/simulated/fft.hpp"

namespace testing {
namespace {

using namespace crossfft::core;
using crossfft::Errc;
using crossfft::Memory;

constexpr Index device_bytes = 2 * GiB;

thread_local int scopes = 0;

void run_kernel(const Remap& remap, Data from, Data to) {
  Layout source{remap.from, {}, {}};
  Layout target{remap.to, {}, {}};
  for (int i = 0; i < remap.rank; ++i) {
    source.extents.push_back(remap.axes[i].filled);
    source.strides.push_back(remap.axes[i].from_stride);
    target.extents.push_back(remap.axes[i].extent);
    target.strides.push_back(remap.axes[i].to_stride);
  }
  HostRemap(source, target, remap.scale).run(from, to, 1);
}

void run_kernel(const Frames& kernel, Data from, Data to) { run_on_host(kernel, from, to); }
void run_kernel(const Medians& kernel, Data from, Data to) { run_on_host(kernel, from, to); }

/// Backwards, since no order is promised.
template <class RowKernel>
void run_kernel(const RowKernel& kernel, Data from, Data to) {
  run_rows(kernel, from, to, [](auto op) {
    for (Index row = op.rows(); row-- > 0;) {
      for (Index column = op.columns(); column-- > 0;) op.store(row, column, op.load(row, column));
    }
  });
}

struct Allocation {
  std::shared_ptr<void> memory;
  Index bytes;
  Location location;
};

/// What the devices share.
struct Driver {
  SimulatedQueues queues;
  SimulatedLauncher launcher{queues};
  std::mutex mutex;
  std::map<const std::byte*, Allocation, std::greater<>> allocations;
  std::array<std::atomic<bool>, 2> started{};
  std::uint32_t generation = fork_generation();

  bool inherited() const { return generation != fork_generation(); }
};

class SimulatedDevice final : public Device {
 public:
  SimulatedDevice(Driver& driver, int index) : driver_(driver), index_(index) {}

  int index() const override { return index_; }
  GpuIdentity identity() override { return {{static_cast<char>(1 + index_)}, device_bytes}; }
  ThreadState enter() override {
    if (driver_.inherited()) fail(Errc::no_device, "a forked child cannot use its parent's GPU");
    driver_.started.at(index_) = true;
    ++scopes;
    return {};
  }
  void leave(ThreadState /*before*/) noexcept override { --scopes; }

  std::byte* allocate(Index bytes, Memory memory) override {
    const bool pinned = memory == Memory::pinned;
    if (bytes > (pinned ? device_bytes : free_memory())) {
      fail(Errc::out_of_memory, "the simulated device cannot allocate ", bytes_text(bytes));
    }
    HostMemory block = allocate_host(bytes);
    std::byte* const address = block.get();
    if (bytes < GiB) std::memset(address, 0xff, bytes);  // more is only there to fill the device
    const std::lock_guard lock(driver_.mutex);
    driver_.allocations[address] = {
        std::move(block), bytes, {memory, pinned ? Location::any_device : index_, nullptr, pinned}};
    return address;
  }
  void release(std::byte* address, Memory /*memory*/) noexcept override {
    if (driver_.inherited()) return;
    driver_.queues.synchronize_all();
    const std::lock_guard lock(driver_.mutex);
    driver_.allocations.erase(address);
  }
  bool pin(std::byte* address, Index bytes) override {
    const std::lock_guard lock(driver_.mutex);
    const auto before = driver_.allocations.lower_bound(address + bytes - 1);
    if (before != driver_.allocations.end() && before->first + before->second.bytes > address) {
      return false;
    }
    driver_.allocations[address] = {
        nullptr, bytes, {Memory::pinned, Location::any_device, nullptr, true}};
    return true;
  }
  void unpin(std::byte* address) noexcept override { release(address, Memory::pinned); }
  Index free_memory() override {
    const std::lock_guard lock(driver_.mutex);
    Index free = device_bytes;
    for (const auto& [address, allocation] : driver_.allocations) {
      if (allocation.location.device == index_) free -= allocation.bytes;
    }
    return free;
  }

  Location locate(const std::byte* address) override {
    const std::lock_guard lock(driver_.mutex);
    const auto found = driver_.allocations.lower_bound(address);
    if (found == driver_.allocations.end() || address - found->first >= found->second.bytes) {
      return {};
    }
    Location location = found->second.location;
    location.device_address = const_cast<std::byte*>(address);
    return location;
  }

  // Shared memory is a file without a name, and its handle is its path in /proc.
  std::byte* allocate_shared(Index bytes, MemoryHandle& handle) override {
    if (bytes > free_memory()) {
      fail(Errc::out_of_memory, "the simulated device cannot allocate ", bytes_text(bytes));
    }
    const int file = memfd_create("simulated-gpu", MFD_CLOEXEC);
    require(ftruncate(file, bytes) == 0, "no memory could be shared");
    handle = {};
    text("/proc/", getpid(), "/fd/", file).copy(handle.data(), handle.size() - 1);
    std::byte* const address = map(file, index_);
    std::memset(address, 0xff, bytes);
    return address;
  }
  std::byte* open_shared(const MemoryHandle& handle) override {
    if (std::getenv("CROSSFFT_TEST_NO_PEER_ACCESS") != nullptr) {
      fail(Errc::backend_failure, "the simulated device has no peer access");
    }
    return map(open(handle.data(), O_RDWR | O_CLOEXEC), Location::any_device);
  }
  void close_shared(std::byte* address) noexcept override { release(address, Memory::device); }

  QueueId create_queue(bool follows_default) override {
    return queues().create_queue(index_, follows_default);
  }
  void release(QueueId queue) noexcept override {
    if (!driver_.inherited()) driver_.queues.release(queue);
  }
  void synchronize(QueueId queue) override { queues().synchronize(queue); }
  std::uint64_t capture_id(QueueId queue) override { return queues().capture_id(queue); }

  EventId create_event() override { return queues().create_event(); }
  void release(EventId event) noexcept override {
    if (!driver_.inherited()) driver_.queues.release(event);
  }
  void record(EventId event, QueueId queue, bool outlives_capture) override {
    queues().record(event, queue, outlives_capture);
  }
  void wait(QueueId queue, EventId event, bool outlives_capture) override {
    queues().wait(queue, event, outlives_capture);
  }
  bool is_done(EventId event) override { return queues().is_done(event); }

  void copy(const Copy& c, QueueId queue) override {
    require(c.rows == 1 || std::min(c.to_pitch, c.from_pitch) >= c.row_bytes,
            "a copy's rows overlap");
    queues().push(queue, [c] {
      for (Index row = 0; row < c.rows; ++row) {
        std::memcpy(c.to + row * c.to_pitch, c.from + row * c.from_pitch, c.row_bytes);
      }
    });
  }
  void fill(std::byte* address, Index bytes, std::byte value, QueueId queue) override {
    queues().push(queue, [=] { std::fill_n(address, bytes, value); });
  }
  void launch(const Kernel& kernel, Data from, Data to, QueueId queue) override {
    for (const std::byte* address : {from.re, from.im, to.re, to.im}) {
      require(address == nullptr || locate(address).memory != Memory::host,
              "a kernel was given pageable memory");
    }
    queues().push(queue,
                  [=] { std::visit([&](const auto& k) { run_kernel(k, from, to); }, kernel); });
  }
  void call(void (*function)(void*), void* context, QueueId queue) override {
    queues().push(queue, [=] { function(context); });
  }

  const GpuLibrary& library() const override { return crossfft::cuda::cufft_library(); }
  Planned<Step> plan_fft(const Problem& problem) override {
    return crossfft::cuda::plan_safely(*this, problem,
                                       [&] { return plan_simulated_fft(queues(), problem); });
  }
  StepPtr plan_scaled(const Problem& problem) override {
    return crossfft::cuda::plan_scaled(*this, driver_.launcher, problem);
  }
  std::unique_ptr<Fuser> make_fuser(const Problem& transforms) override {
    return crossfft::cuda::make_fuser(*this, driver_.launcher, transforms);
  }

 private:
  std::byte* map(int file, int owner) {
    const Index bytes = lseek(file, 0, SEEK_END);
    require(bytes > 0, "shared memory was opened after its release");
    auto* const address =
        static_cast<std::byte*>(mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0));
    const auto unmap = [=](void* start) {
      munmap(start, bytes);
      close(file);
    };
    const std::lock_guard lock(driver_.mutex);
    driver_.allocations[address] = {
        {address, unmap}, bytes, {Memory::device, owner, nullptr, false}};
    return address;
  }

  SimulatedQueues& queues() {
    require(scopes > 0, "the device was called outside a DeviceScope");
    return driver_.queues;
  }

  Driver& driver_;
  int index_;
};

class TwoDevices final : public SimulatedPlatform {
 public:
  const GpuLibrary& library() const override { return crossfft::cuda::cufft_library(); }
  bool started() const override { return has_started(0) || has_started(1); }
  bool has_started(int index) const override {
    return index < std::ssize(devices_) && driver_.started.at(index) && !driver_.inherited();
  }
  SimulatedQueues& queues() override { return driver_.queues; }
  SimulatedLauncher& launcher() override { return driver_.launcher; }

  int device_count() override {
    return driver_.inherited() ? 0 : static_cast<int>(devices_.size());
  }
  std::string no_device_reason() override {
    return driver_.inherited() ? "the process was forked" : "";
  }
  std::string description() override { return "simulated"; }
  crossfft::GpuInfo info(int /*index*/) override { return {"simulated", device_bytes}; }
  Device& device(int index) override { return devices_.at(index); }

  std::optional<int> holder_of(const std::byte* address) override {
    const int index = driver_.inherited() ? -1 : devices_[0].locate(address).device;
    return index >= 0 ? std::optional(index) : std::nullopt;
  }
  std::optional<int> owner_of(QueueId queue) override {
    if (!started()) return {};
    if (queue != nullptr) return driver_.queues.owner_of(queue);
    return has_started(0) ? 0 : 1;
  }

 private:
  Driver driver_;
  std::array<SimulatedDevice, 2> devices_{{{driver_, 0}, {driver_, 1}}};
};

}  // namespace

SimulatedPlatform& simulated_platform() {
  static auto* const platform = new TwoDevices;
  return *platform;
}

std::unique_ptr<SimulatedPlatform> make_simulated_platform() {
  return std::make_unique<TwoDevices>();
}

}  // namespace testing
