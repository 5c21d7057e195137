#include "tests/support/instrumented.hpp"

#include <deque>
#include <map>
#include <mutex>

#include "core/system/failure.hpp"
#include "core/system/fork.hpp"
#include "dispatch/backends.hpp"

namespace testing {
namespace {

using namespace crossfft::core;
using crossfft::Errc;
using crossfft::Memory;

void may_fail(Errc code = Errc::backend_failure) {
  if (instruments().calls_until_failure > 0 &&
      instruments().calls_until_failure.fetch_sub(1) == 1) {
    fail(code, "injected failure");
  }
}

template <class T>
T counted(T handle) {
  ++instruments().held;
  ++instruments().made;
  return handle;
}

template <class T>
T fused(T offer) {
  if (offer) ++instruments().fused;
  return offer;
}

class InstrumentedStep final : public Step {
 public:
  explicit InstrumentedStep(std::unique_ptr<Step> step) : step_(counted(std::move(step))) {}
  ~InstrumentedStep() override { --instruments().held; }

  Index scratch_bytes() const override { return step_->scratch_bytes(); }
  void enqueue(Data in, Data out, std::byte* scratch, QueueId queue) const override {
    may_fail();
    step_->enqueue(in, out, scratch, queue);
  }

 private:
  std::unique_ptr<Step> step_;
};

class InstrumentedDevice final : public Device {
 public:
  explicit InstrumentedDevice(Device& device) : device_(device) {}

  int index() const override { return device_.index(); }
  GpuIdentity identity() override { return fallible().identity(); }
  ThreadState enter() override { return fallible().enter(); }
  void leave(ThreadState before) noexcept override { device_.leave(before); }

  std::byte* allocate(Index bytes, Memory memory) override {
    may_fail(Errc::out_of_memory);
    const bool capped = memory == Memory::device && instruments().device_capacity > 0;
    if (capped && instruments().device_bytes + bytes > instruments().device_capacity) {
      fail(Errc::out_of_memory, "the GPU is full");
    }
    std::byte* const address = device_.allocate(bytes, memory);
    const std::lock_guard lock(mutex_);
    sizes_[address] = bytes;
    count(memory, bytes, 1);
    ++instruments().made;
    return address;
  }
  void release(std::byte* address, Memory memory) noexcept override {
    {
      const std::lock_guard lock(mutex_);
      count(memory, sizes_.extract(address).mapped(), -1);
    }
    device_.release(address, memory);
  }
  bool pin(std::byte* address, Index bytes) override {
    return fallible().pin(address, bytes) && counted(true);
  }
  void unpin(std::byte* address) noexcept override {
    --instruments().held;
    device_.unpin(address);
  }
  Index free_memory() override { return fallible().free_memory(); }
  Location locate(const std::byte* address) override { return fallible().locate(address); }

  // Only the MPI library shares memory, and its tests have no instruments.
  std::byte* allocate_shared(Index /*bytes*/, MemoryHandle& /*handle*/) override { std::abort(); }
  std::byte* open_shared(const MemoryHandle& /*handle*/) override { std::abort(); }
  void close_shared(std::byte* /*address*/) noexcept override { std::abort(); }

  QueueId create_queue(bool follows_default) override {
    return counted(fallible().create_queue(follows_default));
  }
  void release(QueueId queue) noexcept override {
    --instruments().held;
    device_.release(queue);
  }
  void synchronize(QueueId queue) override { fallible().synchronize(queue); }
  std::uint64_t capture_id(QueueId queue) override { return fallible().capture_id(queue); }

  EventId create_event() override { return counted(fallible().create_event()); }
  void release(EventId event) noexcept override {
    --instruments().held;
    device_.release(event);
  }
  void record(EventId event, QueueId queue, bool outlives) override {
    fallible().record(event, queue, outlives);
  }
  void wait(QueueId queue, EventId event, bool outlives) override {
    fallible().wait(queue, event, outlives);
  }
  bool is_done(EventId event) override { return fallible().is_done(event); }

  void copy(const Copy& copy, QueueId queue) override { fallible().copy(copy, queue); }
  void fill(std::byte* address, Index bytes, std::byte value, QueueId queue) override {
    fallible().fill(address, bytes, value, queue);
  }
  void launch(const Kernel& kernel, Data from, Data to, QueueId queue) override {
    fallible().launch(kernel, from, to, queue);
  }
  void call(void (*function)(void*), void* context, QueueId queue) override {
    fallible().call(function, context, queue);
  }

  const GpuLibrary& library() const override { return device_.library(); }
  Planned<Step> plan_fft(const Problem& problem) override {
    Planned<Step> planned = fallible().plan_fft(problem);
    if (planned.plan) planned.plan = std::make_unique<InstrumentedStep>(std::move(planned.plan));
    return planned;
  }
  StepPtr plan_scaled(const Problem& problem) override {
    return fused(fallible().plan_scaled(problem));
  }
  std::unique_ptr<Fuser> make_fuser(const Problem& transforms) override {
    return fused(fallible().make_fuser(transforms));
  }

 private:
  Device& fallible() {
    may_fail();
    return device_;
  }

  static void count(Memory memory, Index bytes, int sign) {
    (memory == Memory::device ? instruments().device_bytes : instruments().pinned_bytes) +=
        sign * bytes;
    if (memory == Memory::device) instruments().held += sign;
  }

  Device& device_;
  ForkSafeMutex mutex_;
  std::map<std::byte*, Index> sizes_;
};

class InstrumentedPlatform final : public Platform {
 public:
  explicit InstrumentedPlatform(Platform& platform) : platform_(platform) {
    for (int i = 0; i < platform.device_count(); ++i) devices_.emplace_back(platform.device(i));
  }

  const GpuLibrary& library() const override { return platform_.library(); }
  bool started() const override { return platform_.started(); }
  bool has_started(int index) const override { return platform_.has_started(index); }
  int device_count() override { return platform_.device_count(); }
  std::string no_device_reason() override { return platform_.no_device_reason(); }
  std::string description() override { return platform_.description(); }
  crossfft::GpuInfo info(int index) override { return platform_.info(index); }
  Device& device(int index) override { return devices_.at(index); }
  std::optional<int> holder_of(const std::byte* address) override {
    return platform_.holder_of(address);
  }
  std::optional<int> owner_of(QueueId queue) override { return platform_.owner_of(queue); }

 private:
  Platform& platform_;
  std::deque<InstrumentedDevice> devices_;
};

void may_fail_on_host() {
  if (instruments().host_fft_fails) fail(Errc::out_of_memory, "injected failure");
}

class InstrumentedCpuFft final : public CpuFft {
 public:
  InstrumentedCpuFft(std::unique_ptr<CpuFft> fft, Index alignment)
      : fft_(counted(std::move(fft))), alignment_(alignment) {}
  ~InstrumentedCpuFft() override { --instruments().held; }

  void run(std::byte* in, std::byte* out) const override {
    if (!is_aligned(in, alignment_) || !is_aligned(out, alignment_)) {
      throw std::logic_error("an engine was given misaligned data");
    }
    may_fail_on_host();
    fft_->run(in, out);
  }

 private:
  std::unique_ptr<CpuFft> fft_;
  Index alignment_;
};

class InstrumentedCpuStep final : public Step {
 public:
  explicit InstrumentedCpuStep(StepPtr step) : step_(counted(std::move(step))) {}
  ~InstrumentedCpuStep() override { --instruments().held; }

  Index scratch_bytes() const override { return step_->scratch_bytes(); }
  void enqueue(Data in, Data out, std::byte* scratch, QueueId queue) const override {
    may_fail_on_host();
    step_->enqueue(in, out, scratch, queue);
  }

 private:
  StepPtr step_;
};

class InstrumentedEngine final : public CpuEngine {
 public:
  explicit InstrumentedEngine(CpuEngine& engine) : engine_(engine) {}

  StepPtr plan_whole(const Problem& problem, int threads) override {
    const StepPtr step = engine_.plan_whole(problem, threads);
    if (!step) return nullptr;
    may_fail(Errc::out_of_memory);
    return std::make_shared<InstrumentedCpuStep>(step);
  }
  Planned<CpuFft> plan_fft(const Problem& problem, int threads, crossfft::Effort effort) override {
    may_fail(Errc::out_of_memory);
    Planned<CpuFft> planned = engine_.plan_fft(problem, threads, effort);
    if (planned.plan) {
      planned.plan = std::make_unique<InstrumentedCpuFft>(std::move(planned.plan), alignment());
    }
    return planned;
  }

  std::string_view name() const override { return engine_.name(); }
  Index alignment() const override { return engine_.alignment(); }
  std::optional<double> cost(const Problem& p) const override { return engine_.cost(p); }
  Teams teams(const Problem& p, Index batch, int threads) const override {
    return engine_.teams(p, batch, threads);
  }
  std::string description() const override { return engine_.description(); }
  std::unique_ptr<Fuser> make_fuser(const Problem& p, int threads) override {
    return engine_.make_fuser(p, threads);
  }
  Index memory_estimate(const Problem& p) const override { return engine_.memory_estimate(p); }
  Index memory_margin(const Problem& p, int threads) const override {
    return engine_.memory_margin(p, threads);
  }
  bool prefers_two_passes(const Problem& p, crossfft::Effort effort) const override {
    return engine_.prefers_two_passes(p, effort);
  }
  bool prefers_half_length(const Problem& p) const override {
    return engine_.prefers_half_length(p);
  }
  double prime_weight(Index prime) const override { return engine_.prime_weight(prime); }
  double repacking_weight(const Problem& p) const override { return engine_.repacking_weight(p); }
  std::vector<std::string> wisdom() override { return engine_.wisdom(); }
  bool adopt_wisdom(const std::vector<std::string>& texts) override {
    return engine_.adopt_wisdom(texts);
  }

 private:
  CpuEngine& engine_;
};

}  // namespace

Instruments& instruments() {
  static constinit Instruments counters;
  return counters;
}

void instrument_backends(Platform& gpus) {
  crossfft::dispatch::Backends& backends = crossfft::dispatch::backends();
  for (CpuEngine*& engine : backends.engines) engine = new InstrumentedEngine(*engine);
  backends.gpus = new InstrumentedPlatform(gpus);
}

}  // namespace testing
