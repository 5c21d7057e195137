#include "dispatch/cost/heuristics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "dispatch/backends.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {
namespace {

using core::KiB;
using core::MiB;

// Kernels on mapped memory save two copies' launches, but use PCIe less well.
constexpr Index usual_mapped_bytes = 1 * MiB;
constexpr Index most_staged_whole_bytes = 4 * MiB;
constexpr Index copied_bytes_per_thread = 16 * KiB;
constexpr Index most_copying_threads = 16;  // more only wait for memory

Index moved_bytes(const Computation& work) { return std::max(work.in.bytes(), work.out.bytes()); }

core::CpuEngine::Cost cost_on(std::string_view engine, const Problem& problem) {
  constexpr double never = std::numeric_limits<double>::infinity();
  return engine_named(engine).cost(problem).value_or(core::CpuEngine::Cost{never, never});
}

}  // namespace

Choice usual_cpu_choice(const Problem& problem, int cores, std::string_view engine) {
  const auto seconds = [&](const core::CpuEngine* one) {
    return cost_on(one->name(), problem).seconds;
  };
  if (engine.empty()) engine = (*std::ranges::min_element(backends().engines, {}, seconds))->name();
  const double threads = std::clamp<double>(cost_on(engine, problem).threads, 1, cores);
  return {.threads = static_cast<int>(threads), .engine = engine};
}

Choice usual_gpu_choice(const Computation& work, Sites sites, int cores) {
  const Index bytes = moved_bytes(work);
  if (sites.any(Memory::host)) {
    const auto threads = static_cast<int>(std::clamp<Index>(
        bytes / copied_bytes_per_thread, 1, std::min<Index>(cores, most_copying_threads)));
    if (bytes <= most_staged_whole_bytes && !work.operation) {
      return {RouteKind::staged_whole, threads};
    }
    return {RouteKind::staged, threads, usual_chunk_bytes(work, RouteKind::staged)};
  }
  if (!sites.any(Memory::pinned)) return {RouteKind::resident};
  if (bytes <= usual_mapped_bytes && !work.operation) return {RouteKind::mapped};
  return {RouteKind::pipelined, 1, usual_chunk_bytes(work, RouteKind::pipelined)};
}

std::optional<Choice> usual_passes(const Computation& work, Sites sites, int cores) {
  if (sites.any(Memory::device) || !routes::can_split(work)) return std::nullopt;
  const RouteKind each = sites.any(Memory::host) ? RouteKind::staged : RouteKind::pipelined;
  return Choice{RouteKind::out_of_core, cores, usual_chunk_bytes(work, each)};
}

std::vector<int> thread_ladder(int cores) {
  std::vector<int> ladder;
  for (int threads = 1; threads < cores; threads *= 2) ladder.push_back(threads);
  ladder.push_back(cores);
  return ladder;
}

double usual_saving_seconds(const Problem& problem, const Choice& on_cpu) {
  return cost_on(on_cpu.engine, problem).seconds / on_cpu.threads / 2;
}

Index usual_chunk_bytes(const Computation& work, RouteKind kind) {
  const double launch_bytes =
      kind == RouteKind::staged ? 1 * MiB : 256 * KiB;  // what could move meanwhile
  const auto balanced =
      static_cast<std::uint64_t>(std::sqrt(static_cast<double>(moved_bytes(work)) * launch_bytes));
  return std::clamp(static_cast<Index>(std::bit_floor(balanced)), 256 * KiB,
                    kind == RouteKind::staged ? 8 * MiB : 16 * MiB);
}

}  // namespace crossfft::dispatch
