#include "dispatch/cost/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "core/system/failure.hpp"
#include "dispatch/backends.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {
namespace {

// Between two thread counts that are about as fast, the lower leaves the program more cores.
constexpr double penalty_per_rung = 0.01;
// Side by side, the CPU and PCIe compete for memory, and the CPU is the one that gives way.
constexpr double shared_cpu_factor = 1.3;
constexpr double shared_gpu_factor = 1.05;
// Below this the two sides spend longer meeting than they save.
constexpr Index least_shared_bytes = 4 * core::MiB;

}  // namespace

CostModel::CostModel(const Profile& profile)
    : gpu_name_(profile.gpu), gpu_start_seconds_(profile.gpu_start_seconds) {
  for (const Series& series : profile.series) {
    const std::string& engine = series.key.engine;
    if (series.key.route != RouteKind::cpu ||
        std::ranges::count(cpu_, engine, &CpuCosts::engine) > 0) {
      continue;
    }
    cpu_.emplace_back(profile, engine);
  }
  if (cpu_.empty()) core::refuse("it is damaged: a series for the route cpu is missing");
  if (!gpu_name_.empty()) gpu_.emplace(profile);
}

// An engine that was not timed states its own cost, and borrows what threads and memory do to it.
CostModel::OnEngine CostModel::on_engine(const Computation& computation,
                                         const core::CpuEngine& engine) const {
  const Workload work(computation, engine);
  const auto timed = std::ranges::find(cpu_, engine.name(), &CpuCosts::engine);
  const CpuCosts& costs = timed != cpu_.end() ? *timed : cpu_.front();
  const auto stated = engine.cost(computation.transforms);
  OnEngine on{engine.name(), &costs, costs.single(work),
              stated && stated->threads <= 1 && !work.is_operation};
  if (timed == cpu_.end() && stated) {
    constexpr double framing_transforms = 0.5;
    on.one.seconds = stated->seconds / static_cast<double>(work.batch) *
                     (work.transforms + (work.is_operation ? framing_transforms : 0));
  }
  return on;
}

std::optional<Estimate> CostModel::shared(const GpuCosts& gpu, const Workload& work,
                                          const OnEngine& cpu, std::size_t rung, int threads) {
  const int helpers = threads - 1;  // one drives the GPU
  const double cpu_factor = shared_cpu_factor * threads / helpers;
  const double on_cpu = cpu.seconds(work.batch, rung) * cpu_factor;
  const double on_gpu = gpu.pipelined(work, work.batch).seconds * shared_gpu_factor;
  Index cpu_items = std::lround(static_cast<double>(work.batch) * on_gpu / (on_cpu + on_gpu));
  if (cpu_items > helpers) cpu_items -= cpu_items % helpers;
  if (cpu_items == 0 || cpu_items == work.batch) return std::nullopt;

  const Index gpu_items = work.batch - cpu_items;
  const Estimate gpu_part = gpu.pipelined(work, gpu_items);
  const double cpu_part =
      cpu.seconds(cpu_items > helpers ? cpu_items / helpers * threads : cpu_items, rung);
  return Estimate{{RouteKind::shared, threads, gpu_part.choice.chunk_bytes,
                   static_cast<double>(gpu_items) / static_cast<double>(work.batch), cpu.name},
                  std::max(cpu_part * shared_cpu_factor, gpu_part.seconds * shared_gpu_factor)};
}

Estimates CostModel::estimate(const Computation& computation, Memory memory, int cores,
                              std::string_view engine) const {
  constexpr std::size_t usual_count = 32;
  const Workload work(computation, general_engine());
  Estimates estimates;
  estimates.reserve(usual_count);
  if (memory != Memory::device) {
    std::vector<OnEngine> engines;
    for (const core::CpuEngine* each : engines_for(computation.transforms, engine)) {
      engines.push_back(on_engine(computation, *each));
    }
    const auto faster = [&](std::size_t rung) {
      return std::ranges::min(engines, {},
                              [&](const OnEngine& on) { return on.seconds(work.batch, rung); });
    };
    const CpuCosts& ladder = cpu_.front();
    std::size_t top = 0;
    while (top + 1 < ladder.rungs() && ladder.threads(top + 1) <= cores) ++top;
    for (std::size_t rung = 0; rung <= top; ++rung) {
      // A core count that was not measured does no worse than the next below it.
      const OnEngine on = faster(rung);
      const Choice choice{.threads = rung == top ? cores : ladder.threads(rung), .engine = on.name};
      estimates.push_back({choice, on.seconds(work.batch, rung) *
                                       (1 + penalty_per_rung * static_cast<double>(rung))});
    }
    // From pageable memory the CPU would be copying what it could as well transform.
    const bool may_share = memory == Memory::pinned && top > 0 &&
                           work.batch * work.item_bytes >= least_shared_bytes &&
                           routes::can_share(computation);
    if (const auto both =
            gpu_ && may_share ? shared(*gpu_, work, faster(top), top, cores) : std::nullopt) {
      estimates.push_back(*both);
    }
  }
  if (gpu_) gpu_->estimate(work, memory, cores, estimates);
  return estimates;
}

}  // namespace crossfft::dispatch
