#include "dispatch/cost/cost_model.hpp"

#include <algorithm>
#include <cmath>

#include "dispatch/backends.hpp"
#include "dispatch/cost/parameters.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {
namespace {

// Between two thread counts that are about as fast, the lower leaves the program more cores.
constexpr double penalty_per_rung = 0.01;
// Less work than this is not worth threads, whatever noise the curves hold.
constexpr double least_threaded_seconds = 3.5e-6;
// The general engine is the steadier, so another must promise this much less time on one thread.
constexpr double other_engine_part = 0.9;
constexpr double shared_gpu_factor = 1.05;
constexpr double shared_handover_seconds = 15e-6;
// The CPU is tried on each of these parts of a batch. The GPU would not repay less than the rest.
constexpr Index batch_shares = 24;
constexpr Index most_cpu_parts = 19;
// Below this the two sides spend longer meeting than they save.
constexpr Index least_shared_bytes = 4 * core::MiB;

/// Side by side, the CPU and PCIe compete for memory, and the CPU is the one that gives way: most
/// of all on several transforms that no core's cache holds. Within the caches it gains instead,
/// since it keeps the same, smaller part from run to run.
double shared_cpu_factor(Index items, Index item_bytes) {
  const auto item = static_cast<double>(item_bytes);
  return 0.87 +
         0.38 * built_in::ramp(static_cast<double>(items) * item, 16 * core::MiB, 96 * core::MiB) +
         (items > 1 ? 0.6 * built_in::ramp(item, 256 * core::KiB, core::MiB) : 0);
}

}  // namespace

/// A computation on one engine.
class CostModel::OnEngine {
 public:
  OnEngine(const CostModel& model, const Problem& problem, const Workload& work,
           const core::CpuEngine& engine)
      : problem_(&problem),
        engine_(&engine),
        costs_(&*std::ranges::find(model.cpu_.begin(), model.cpu_.end() - 1, engine.name(),
                                   &CpuCosts::engine)),
        one_(costs_->single(work, engine.cost(problem).value_or(0))) {}

  std::string_view name() const { return engine_->name(); }

  double seconds(Index batch, int threads) const {
    const bool is_short = one_.seconds * static_cast<double>(batch) < least_threaded_seconds;
    return costs_->seconds(one_, batch, engine_->teams(*problem_, batch, is_short ? 1 : threads));
  }

 private:
  const Problem* problem_;
  const core::CpuEngine* engine_;
  const CpuCosts* costs_;
  CpuCosts::Single one_;
};

CostModel::CostModel(Profile profile)
    : profile_(std::move(profile)), sources_(profile_), gpu_(sources_) {
  for (const Series& series : profile_.series) {
    const std::string& engine = series.key.engine;
    if (!engine.empty() && std::ranges::count(cpu_, engine, &CpuCosts::engine) == 0) {
      cpu_.emplace_back(sources_, engine);
    }
  }
  cpu_.emplace_back(sources_, "");
}

double CostModel::gpu_start_seconds() const {
  return profile_.gpu.empty() ? gpu_figures().start_seconds : profile_.gpu_start_seconds;
}

std::optional<Estimate> CostModel::shared(const Workload& work, const OnEngine& cpu,
                                          int threads) const {
  const int helpers = threads - 1;  // one drives the GPU
  std::optional<Estimate> best;
  for (Index share = 1; share <= most_cpu_parts; ++share) {
    Index cpu_items = core::ceil_div(work.batch * share, batch_shares);
    if (cpu_items > helpers) cpu_items -= cpu_items % helpers;
    cpu_items = core::round_up(cpu_items, work.part_items);
    const Index gpu_items = work.batch - cpu_items;
    if (gpu_items == 0) break;
    const double on_cpu =
        cpu.seconds(cpu_items, helpers) * shared_cpu_factor(cpu_items, work.item_bytes);
    const Estimate gpu = gpu_.pipelined(work, gpu_items);
    const double seconds =
        shared_handover_seconds + std::max(on_cpu, gpu.seconds * shared_gpu_factor);
    if (best && seconds >= best->seconds) continue;
    best = {{RouteKind::shared, threads, gpu.choice.chunk_bytes,
             static_cast<double>(gpu_items) / static_cast<double>(work.batch), cpu.name()},
            seconds};
  }
  return best;
}

CostModel::OnEngine CostModel::on_quickest(const Computation& computation, const Workload& general,
                                           std::string_view name) const {
  std::vector<OnEngine> engines;
  for (const core::CpuEngine* engine : engines_for(computation.transforms, name)) {
    engines.emplace_back(*this, computation.transforms,
                         engine == &general_engine() ? general : Workload(computation, *engine),
                         *engine);
  }
  return std::ranges::min(engines, {}, [&](const OnEngine& on) {
    return on.seconds(1, 1) * (on.name() == general_engine().name() ? other_engine_part : 1);
  });
}

Estimates CostModel::estimate(const Computation& computation, Memory memory, int cores,
                              std::string_view engine) const {
  constexpr std::size_t usual_count = 32;
  const Workload work(computation, general_engine());
  Estimates estimates;
  estimates.reserve(usual_count);
  if (memory != Memory::device) {
    const OnEngine cpu = on_quickest(computation, work, engine);
    double penalty = 1;
    for (const int threads : thread_ladder(cores)) {
      estimates.push_back(
          {{.threads = threads, .engine = cpu.name()}, cpu.seconds(work.batch, threads) * penalty});
      penalty += penalty_per_rung;
    }
    // From pageable memory the CPU would be copying what it could as well transform.
    const bool may_share = memory == Memory::pinned && cores > 1 &&
                           work.batch * work.item_bytes >= least_shared_bytes &&
                           routes::can_share(computation);
    if (const auto both = may_share ? shared(work, cpu, cores) : std::nullopt) {
      estimates.push_back(*both);
    }
  }
  gpu_.estimate(work, memory, cores, estimates);
  return estimates;
}

}  // namespace crossfft::dispatch
