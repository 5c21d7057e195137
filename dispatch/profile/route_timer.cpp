#include "dispatch/profile/route_timer.hpp"

#include <cmath>
#include <crossfft/buffer.hpp>
#include <limits>

#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/build.hpp"
#include "dispatch/cost/heuristics.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {
namespace {

using core::MiB;

constexpr core::RaceRules measure_rules{
    .seconds = 0.1, .least_rounds = 3, .most_rounds = 9, .give_up_ratio = 2};

/// Around the rules of thumb: fewer threads than a quarter of theirs are too slow to be worth a
/// run.
std::vector<Choice> plausible_choices(const Computation& work, Sites sites, int cores,
                                      std::string_view wanted_engine, bool has_gpu) {
  const Index bytes = std::max(work.in.bytes(), work.out.bytes());
  const auto around = [&](int usual) {
    std::vector<int> counts = thread_ladder(cores);
    std::erase_if(counts,
                  [&](int threads) { return threads * (bytes >= 16 * MiB ? 2 : 4) < usual; });
    return counts;
  };
  std::vector<Choice> choices;
  for (const core::CpuEngine* engine : engines_for(work.transforms, wanted_engine)) {
    for (const int threads :
         around(usual_cpu_choice(work.transforms, cores, engine->name()).threads)) {
      choices.push_back({.threads = threads, .engine = engine->name()});
    }
  }
  if (!has_gpu) return choices;

  const bool pageable = sites.any(Memory::host);
  const RouteKind chunked = pageable ? RouteKind::staged : RouteKind::pipelined;
  const Index chunk = usual_chunk_bytes(work, chunked);
  for (const int threads :
       pageable ? around(usual_gpu_choice(work, sites, cores).threads) : std::vector{1}) {
    if (routes::can_stage_whole(work)) {
      choices.push_back({pageable ? RouteKind::staged_whole : RouteKind::mapped, threads});
    }
    if (bytes >= MiB / 2 || work.operation) choices.push_back({chunked, threads, chunk});
    if (bytes >= 4 * MiB) choices.push_back({chunked, threads, pageable ? chunk / 2 : chunk * 2});
  }
  return choices;
}

}  // namespace

RouteTimer::RouteTimer(Settings settings) : settings_(std::move(settings)) {
  settings_.workspace = std::make_shared<routes::Arena>();  // the losers' needs go with it
}

std::byte* RouteTimer::array(std::size_t side, Memory memory, Index bytes, std::byte fill) {
  Array& held = arrays_[side][static_cast<std::size_t>(memory)];
  if (held.bytes < bytes) {
    held = {};
    if (memory != Memory::device) core::require_host_memory(bytes, "timing the routes");
    // Pageable arrays come from malloc, as callers' do, and not in the huge pages of a Buffer.
    held.memory = memory == Memory::host
                      ? std::shared_ptr<void>(std::malloc(bytes), std::free)
                      : detail::allocate(bytes, 1, memory, settings_.policy->device());
    if (!held.memory) {
      throw Error(Errc::out_of_memory, "crossfft: no host memory is left for timing the routes");
    }
    held.bytes = bytes;
    auto* const data = static_cast<std::byte*>(held.memory.get());
    if (memory != Memory::device) {
      std::fill_n(data, bytes, fill);
    } else {
      core::Device& device = platform().device(settings_.policy->device());
      const core::DeviceScope scope(device);
      run_and_wait(device, nullptr, [&] { device.fill(data, bytes, fill, nullptr); });
    }
  }
  return static_cast<std::byte*>(held.memory.get());
}

std::vector<double> RouteTimer::time(const Computation& work, const std::vector<Entry>& entries,
                                     const core::RaceRules& rules) {
  // An input that is overwritten run after run stays finite and normal only if it is zero.
  const std::byte fill = work.transforms.in_place || work.transforms.may_overwrite_input
                             ? std::byte{0}
                             : std::byte{0x3f};
  const Index in_bytes =
      std::max(work.in.storage_bytes(), work.transforms.in_place ? work.out.storage_bytes() : 0);
  std::vector<core::Runner> runners;
  std::vector<std::size_t> built;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    const auto& [choice, sites] = entries[i];
    std::byte* const in = array(0, sites.in.memory, in_bytes, fill);
    std::byte* const out =
        work.transforms.in_place ? in : array(1, sites.out.memory, work.out.storage_bytes(), fill);
    try {
      std::shared_ptr<const routes::Route> route = build(work, settings_, sites, choice);
      const Sites found{
          {sites.in.memory, sites.in.aligned && core::is_aligned(in, route->alignment())},
          {sites.out.memory, sites.out.aligned && core::is_aligned(out, route->alignment())}};
      if (found != sites) route = build(work, settings_, found, choice);
      runners.emplace_back([route, from = work.in.in_storage(in), to = work.out.in_storage(out)] {
        route->run(from, to);
      });
      built.push_back(i);
    } catch (const Error&) {  // the others may still suit
    }
  }
  const std::vector<double> medians = race(runners, rules);
  std::vector<double> seconds(entries.size(), std::numeric_limits<double>::infinity());
  for (std::size_t i = 0; i < built.size(); ++i) seconds[built[i]] = medians[i];
  return seconds;
}

Estimates measure_routes(const Computation& work, const Settings& settings, Sites sites, int cores,
                         bool has_gpu) {
  RouteTimer timer(settings);
  const auto time_all = [&](const std::vector<Choice>& choices) {
    std::vector<RouteTimer::Entry> entries;
    entries.reserve(choices.size());
    for (const Choice& choice : choices) entries.push_back({choice, sites});
    const std::vector<double> seconds = timer.time(work, entries, measure_rules);
    Estimates timed;
    for (std::size_t i = 0; i < choices.size(); ++i) {
      if (std::isfinite(seconds[i])) timed.push_back({choices[i], seconds[i]});
    }
    return timed;
  };
  Estimates timed = time_all(plausible_choices(work, sites, cores, settings.engine, has_gpu));
  // A candidate does not name its engine, so only the faster stays for each thread count.
  const Estimates all = timed;
  std::erase_if(timed, [&](const Estimate& one) {
    return one.choice.kind == RouteKind::cpu &&
           std::ranges::any_of(all, [&](const Estimate& other) {
             return other.choice.kind == RouteKind::cpu &&
                    other.choice.threads == one.choice.threads && other.seconds < one.seconds;
           });
  });

  const Estimate* const cpu = fastest(timed, Backend::cpu);
  const Estimate* const gpu = fastest(timed, Backend::gpu);
  if (has_gpu && gpu == nullptr && routes::can_split(work)) {
    const Choice split{RouteKind::out_of_core, cores, usual_chunk_bytes(work, RouteKind::staged)};
    for (const Estimate& estimate : time_all({split})) timed.push_back(estimate);
  } else if (cpu != nullptr && gpu != nullptr && gpu->choice.chunk_bytes > 0 && cores > 1 &&
             routes::can_share(work)) {
    // Copies to the GPU take memory bandwidth from the CPU, so the GPU may deserve a little more.
    std::vector<Choice> shares;
    for (const double slowing : {1.1, 1.5}) {
      shares.push_back({RouteKind::shared, cores, gpu->choice.chunk_bytes,
                        1 - gpu->seconds / (gpu->seconds + slowing * cpu->seconds),
                        cpu->choice.engine});
    }
    for (const Estimate& estimate : time_all(shares)) timed.push_back(estimate);
  }
  return timed;
}

}  // namespace crossfft::dispatch
