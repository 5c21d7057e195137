#include "dispatch/profile/route_timer.hpp"

#include <cmath>
#include <crossfft/buffer.hpp>
#include <limits>

#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/build.hpp"
#include "dispatch/cost/parameters.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {
namespace {

constexpr core::RaceRules measure_rules{
    .seconds = 0.1, .least_rounds = 3, .most_rounds = 9, .give_up_ratio = 2};

/// The few of each engine, and of the GPU, that the model does not rule out.
std::vector<Choice> plausible_choices(const Computation& work, Sites sites, const CostModel& model,
                                      int cores, std::string_view wanted_engine, bool has_gpu) {
  constexpr std::size_t most_of_each = 6;
  constexpr double most_slowness = 2.5;
  const Memory memory = sites.any(Memory::host) ? Memory::host : Memory::pinned;
  std::vector<Choice> choices;
  const auto add_leaders = [&](Backend backend, std::string_view engine) {
    Estimates all = model.estimate(work, memory, cores, engine);
    std::erase_if(all, [&](const Estimate& one) { return backend_of(one.choice.kind) != backend; });
    std::ranges::stable_sort(all, {}, &Estimate::seconds);
    for (const Estimate& one : std::span(all).first(std::min(all.size(), most_of_each))) {
      if (one.seconds <= most_slowness * all.front().seconds) choices.push_back(one.choice);
    }
  };
  for (const core::CpuEngine* engine : engines_for(work.transforms, wanted_engine)) {
    add_leaders(Backend::cpu, engine->name());
  }
  if (has_gpu) add_leaders(Backend::gpu, {});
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
  const std::vector<double> timed = race(runners, rules);
  std::vector<double> seconds(entries.size(), std::numeric_limits<double>::infinity());
  for (std::size_t i = 0; i < built.size(); ++i) seconds[built[i]] = timed[i];
  return seconds;
}

Estimates measure_routes(const Computation& work, const Settings& settings, Sites sites,
                         const CostModel& model, int cores, bool has_gpu) {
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
  Estimates timed =
      time_all(plausible_choices(work, sites, model, cores, settings.engine, has_gpu));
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
