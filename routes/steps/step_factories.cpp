#include "routes/steps/step_factories.hpp"

#include <cstring>

#include "core/kernels/host_kernels.hpp"
#include "core/kernels/remap.hpp"
#include "routes/sizes.hpp"
#include "routes/steps/compose.hpp"

namespace crossfft::routes {
namespace {

using core::QueueId;

class CpuFactory final : public CachingFactory {
 public:
  explicit CpuFactory(const Cpu& cpu) : cpu_(cpu) {}

  bool is_device() const override { return false; }

  StepPtr kernel(const core::Kernel& kernel) override {
    return step_of(
        [kernel](Data in, Data out, std::byte*, QueueId) { run_on_host(kernel, in, out); });
  }
  StepPtr copy(const Layout& from, const Layout& to) override {
    return step_of([remap = core::HostRemap(from, to), threads = cpu_.threads](
                       Data in, Data out, std::byte*, QueueId) { remap.run(in, out, threads); });
  }
  StepPtr zero(Index bytes) override {
    return step_of([bytes](Data, Data out, std::byte*, QueueId) { std::memset(out.re, 0, bytes); });
  }
  const std::byte* table(std::span<const std::byte> bytes) override {
    hold(std::ssize(bytes));
    return bytes.data();
  }
  core::Fuser* fuser(const Problem& transforms) override {
    if (!fuser_) {
      core::CpuEngine& engine = cpu_.engine_for(transforms);
      fuser_ = engine.make_fuser(transforms, cpu_.threads);
      if (fuser_) hold(engine.memory_estimate(transforms));
    }
    return fuser_.get();
  }

 private:
  StepPtr plan(const Problem& problem) override {
    if (StepPtr step = whole_step(cpu_, problem)) {
      hold(cpu_.engine_for(problem).memory_estimate(problem));
      return step;
    }
    if (suits_half_length(cpu_, problem)) {
      hold(cpu_.engine_for(problem).memory_estimate(problem) + problem.item_bytes());
      return half_length_step(cpu_, problem);
    }
    auto route = make_cpu_route(cpu_, problem, {});
    hold(route->held_bytes());
    return step_of([route = std::move(route)](Data in, Data out, std::byte*, QueueId) {
      route->run(in, out);
    });
  }

  Cpu cpu_;
  std::unique_ptr<core::Fuser> fuser_;
};

class DeviceFactory final : public CachingFactory {
 public:
  explicit DeviceFactory(core::Device& device) : device_(device) {}

  bool is_device() const override { return true; }

  StepPtr kernel(const core::Kernel& kernel) override { return kernel_step(device_, kernel); }
  StepPtr copy(const Layout& from, const Layout& to) override {
    return remap_step(device_, from, to);
  }
  StepPtr zero(Index bytes) override {
    return step_of([this, bytes](Data, Data out, std::byte*, QueueId queue) {
      device_.fill(out.re, bytes, std::byte{0}, queue);
    });
  }

  const std::byte* table(std::span<const std::byte> bytes) override {
    std::byte* const copy =
        tables_.emplace_back(allocate(device_, std::ssize(bytes), Memory::device)).get();
    const core::Queue queue = make_queue(device_, false);
    run_and_wait(device_, queue.get(), [&] {
      device_.copy({copy, bytes.data(), std::ssize(bytes)}, queue.get());
    });
    hold(std::ssize(bytes));
    return copy;
  }

 private:
  StepPtr plan(const Problem& problem) override {
    return compose(device_, problem, {scratch_site, scratch_site}, sizes::gpu_step_bytes);
  }

  core::Device& device_;
  std::vector<core::DeviceMemory> tables_;
};

}  // namespace

StepPtr CachingFactory::transform(const Problem& problem) {
  for (const auto& [known, step] : transforms_) {
    if (known == problem) return step;
  }
  return transforms_.emplace_back(problem, plan(canonical(problem))).second;
}

std::unique_ptr<CachingFactory> make_cpu_factory(const Cpu& cpu) {
  return std::make_unique<CpuFactory>(cpu);
}

std::unique_ptr<CachingFactory> make_device_factory(core::Device& device) {
  return std::make_unique<DeviceFactory>(device);
}

}  // namespace crossfft::routes
