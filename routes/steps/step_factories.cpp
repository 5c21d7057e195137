#include "routes/steps/step_factories.hpp"

#include <cstring>

#include "core/kernels/host_kernels.hpp"
#include "core/kernels/remap.hpp"
#include "routes/sizes.hpp"
#include "routes/steps/compose.hpp"

namespace crossfft::routes {
namespace {

using core::QueueId;

Sites sites_in(Memory memory, core::Aligned aligned) {
  return {{memory, aligned.in}, {memory, aligned.out}};
}

class CpuFactory final : public CachingFactory {
 public:
  explicit CpuFactory(Cpu cpu) : cpu_(std::move(cpu)) {}

  bool is_device() const override { return false; }

  StepPtr kernel(const core::Kernel& kernel) override {
    return step_of([kernel, threads = cpu_.threads](Data in, Data out, std::byte*, QueueId) {
      run_on_host(kernel, in, out, threads);
    });
  }
  StepPtr copy(const Layout& from, const Layout& to) override {
    return step_of([remap = core::HostRemap(from, to), threads = cpu_.threads](
                       Data in, Data out, std::byte*, QueueId) { remap.run(in, out, threads); });
  }
  StepPtr zero(Index bytes) override {
    return step_of([bytes](Data, Data out, std::byte*, QueueId) { std::memset(out.re, 0, bytes); });
  }
  const std::byte* table(const core::Table& table) override {
    hold(table.bytes());
    return table.data();
  }
  core::Fuser* fuser(const Problem& transforms) override {
    if (!fuser_ && !cpu_.elsewhere) {
      core::CpuEngine& engine = cpu_.engine_for(transforms);
      fuser_ = engine.make_fuser(transforms, cpu_.threads);
      if (fuser_) hold(engine.memory_estimate(transforms));
    }
    return fuser_.get();
  }

 private:
  StepPtr plan(const Problem& problem, core::Aligned aligned) override {
    if (cpu_.elsewhere) return running(cpu_.elsewhere(problem));
    if (StepPtr step = whole_step(cpu_, problem)) {
      hold(cpu_.engine_for(problem).memory_estimate(problem));
      return step;
    }
    if (aligned == core::Aligned{} && suits_half_length(cpu_, problem)) {
      hold(cpu_.engine_for(problem).memory_estimate(problem) + problem.item_bytes());
      return half_length_step(cpu_, problem);
    }
    return running(make_cpu_route(cpu_, problem, sites_in(Memory::host, aligned)));
  }

  StepPtr running(std::unique_ptr<Route> route) {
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

  const std::byte* table(const core::Table& table) override {
    hold(table.bytes());
    return tables_.emplace_back(table.on(device_)).get();
  }
  core::Fuser* fuser(const Problem& transforms) override {
    if (!fuser_) fuser_ = device_.make_fuser(transforms);
    return fuser_.get();
  }

 private:
  StepPtr plan(const Problem& problem, core::Aligned aligned) override {
    return compose(device_, problem, sites_in(Memory::device, aligned), sizes::gpu_step_bytes);
  }

  core::Device& device_;
  std::vector<core::Table::Copy> tables_;
  std::unique_ptr<core::Fuser> fuser_;
};

}  // namespace

StepPtr CachingFactory::transform(const Problem& problem, core::Aligned aligned) {
  for (const auto& [known, known_aligned, step] : transforms_) {
    if (known == problem && known_aligned == aligned) return step;
  }
  StepPtr step = plan(canonical(problem), aligned);
  transforms_.emplace_back(problem, aligned, step);
  return step;
}

std::unique_ptr<CachingFactory> make_cpu_factory(const Cpu& cpu) {
  return std::make_unique<CpuFactory>(cpu);
}

std::unique_ptr<CachingFactory> make_device_factory(core::Device& device) {
  return std::make_unique<DeviceFactory>(device);
}

}  // namespace crossfft::routes
