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
constexpr double least_threaded_seconds = 4e-6;
// Side by side, the CPU and PCIe compete for memory, and the CPU is the one that gives way.
constexpr double shared_cpu_factor = 1.3;
constexpr double shared_gpu_factor = 1.05;
// Below this the two sides spend longer meeting than they save.
constexpr Index least_shared_bytes = 4 * core::MiB;

}  // namespace

/// A computation on one engine.
class CostModel::OnEngine {
 public:
  OnEngine(const CostModel& model, const Computation& computation, const core::CpuEngine& engine)
      : problem_(&computation.transforms),
        engine_(&engine),
        costs_(&*std::ranges::find(model.cpu_.begin(), model.cpu_.end() - 1, engine.name(),
                                   &CpuCosts::engine)),
        one_(costs_->single(Workload(computation, engine), engine.cost(*problem_).value_or(0))) {}

  std::string_view name() const { return engine_->name(); }
  bool is_timed() const { return !costs_->engine().empty(); }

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

CostModel::CostModel(Profile profile) : profile_(std::move(profile)), gpu_(Sources(profile_)) {
  const Sources sources(profile_);
  for (const Series& series : profile_.series) {
    const std::string& engine = series.key.engine;
    if (!engine.empty() && std::ranges::count(cpu_, engine, &CpuCosts::engine) == 0) {
      cpu_.emplace_back(sources, engine);
    }
  }
  cpu_.emplace_back(sources, "");
}

double CostModel::gpu_start_seconds() const {
  return profile_.gpu.empty() ? gpu_figures().start_seconds : profile_.gpu_start_seconds;
}

std::optional<Estimate> CostModel::shared(const Workload& work, const OnEngine& cpu,
                                          int threads) const {
  const int helpers = threads - 1;  // one drives the GPU
  const double on_cpu = cpu.seconds(work.batch, helpers) * shared_cpu_factor;
  const double on_gpu = gpu_.pipelined(work, work.batch).seconds * shared_gpu_factor;
  Index cpu_items = std::lround(static_cast<double>(work.batch) * on_gpu / (on_cpu + on_gpu));
  if (cpu_items > helpers) cpu_items -= cpu_items % helpers;
  if (cpu_items == 0 || cpu_items == work.batch) return std::nullopt;

  const Index gpu_items = work.batch - cpu_items;
  const Estimate gpu_part = gpu_.pipelined(work, gpu_items);
  return Estimate{{RouteKind::shared, threads, gpu_part.choice.chunk_bytes,
                   static_cast<double>(gpu_items) / static_cast<double>(work.batch), cpu.name()},
                  std::max(cpu.seconds(cpu_items, helpers) * shared_cpu_factor,
                           gpu_part.seconds * shared_gpu_factor)};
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
      engines.emplace_back(*this, computation, *each);
    }
    // How well an engine uses threads is too uncertain to choose it by, unless that was timed.
    const std::string_view quickest =
        std::ranges::min(engines, {}, [](const OnEngine& on) { return on.seconds(1, 1); }).name();
    std::erase_if(engines,
                  [&](const OnEngine& on) { return !on.is_timed() && on.name() != quickest; });
    double penalty = 1;
    const OnEngine* faster = engines.data();
    for (const int threads : thread_ladder(cores)) {
      const auto seconds = [&](const OnEngine& on) { return on.seconds(work.batch, threads); };
      faster = &*std::ranges::min_element(engines, {}, seconds);
      estimates.push_back(
          {{.threads = threads, .engine = faster->name()}, seconds(*faster) * penalty});
      penalty += penalty_per_rung;
    }
    // From pageable memory the CPU would be copying what it could as well transform.
    const bool may_share = memory == Memory::pinned && cores > 1 &&
                           work.batch * work.item_bytes >= least_shared_bytes &&
                           routes::can_share(computation);
    if (const auto both = may_share ? shared(work, *faster, cores) : std::nullopt) {
      estimates.push_back(*both);
    }
  }
  gpu_.estimate(work, memory, cores, estimates);
  return estimates;
}

}  // namespace crossfft::dispatch
