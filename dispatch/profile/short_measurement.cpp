#include "dispatch/profile/short_measurement.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/system/fork.hpp"
#include "dispatch/profile/families.hpp"
#include "dispatch/profile/route_timer.hpp"

namespace crossfft::dispatch {
namespace {

/// Whatever else the machine does can only add time, so a low sample stands for all.
constexpr core::RaceRules brief_rules{.seconds = 1e-3,
                                      .least_rounds = 3,
                                      .most_rounds = 9,
                                      .sample_seconds = 40e-6,
                                      .quantile = 0.25};

std::vector<Probe> probes_of(Part part, int cores) {
  if (part == Part::gpu) return {launch_probe(), one_way_probe(), both_ways_probe()};
  return {core_probe(part == Part::one_core ? 1 : cores)};
}

/// Without those that cannot run.
std::vector<Series> time_probes(const std::vector<Probe>& probes, const Settings& settings) try {
  RouteTimer timer({.policy = settings.policy,
                    .device_memory_limit = settings.device_memory_limit,
                    .workspace = nullptr});
  std::vector<Series> timed;
  for (const Probe& probe : probes) {
    const Series::Key& key = probe.key;
    const Memory memory = key.route == RouteKind::cpu ? Memory::host : Memory::pinned;
    // In place, there is half as much memory to touch or to pin.
    const Problem problem =
        problem_of({probe.rows, probe.length}, key.type, key.precision, Direction::natural, true);
    const Choice choice{key.route, key.threads, key.chunk_bytes, 0, key.engine};
    const double seconds = timer.time(problem, {{choice, {{memory}, {memory}}}}, brief_rules)[0];
    if (std::isfinite(seconds)) timed.push_back({key, {probe.bytes()}, {seconds}});
  }
  return timed;
} catch (const Error&) {  // the plan's own route will say what is wrong
  return {};
}

class Measurements {
 public:
  ModelPtr built_in(int cores) {
    const std::lock_guard lock(mutex_);
    if (!built_in_ || built_in_->profile().cores != cores) {
      built_in_ = std::make_shared<const CostModel>(Profile{.cores = cores});
    }
    return built_in_;
  }

  /// Other threads go on with what is known, and do not wait.
  void measure_if_due(Part part, int cores, const Settings& settings) {
    Turn& turn = turns_[static_cast<std::size_t>(part)];
    const std::unique_lock measuring(turn.mutex, std::try_to_lock);
    if (!measuring || !turn.repeats.take_turn(age_.seconds())) return;
    const std::vector<Series> timed = time_probes(probes_of(part, cores), settings);
    const std::lock_guard lock(mutex_);
    for (const Series& series : timed) {
      if (keep_if_better(best_, series)) completed_ = nullptr;
    }
  }

  ModelPtr completing(const ModelPtr& known) {
    const std::lock_guard lock(mutex_);
    if (completed_ && known == completed_from_) return completed_;
    const auto is_new = [&](const Series& own) { return !known->profile().find(own.key); };
    if (std::ranges::none_of(best_.series, is_new)) return known;
    Profile profile = known->profile();
    std::ranges::copy_if(best_.series, std::back_inserter(profile.series), is_new);
    completed_from_ = known;
    return completed_ = std::make_shared<const CostModel>(std::move(profile));
  }

 private:
  struct Turn {
    Repeats repeats;
    std::mutex mutex;
  };

  core::Stopwatch age_;
  std::array<Turn, 3> turns_;  // by Part
  std::mutex mutex_;
  Profile best_;
  ModelPtr built_in_, completed_from_, completed_;
};

}  // namespace

bool keep_if_better(Profile& best, Series series) {
  // Hyperthreads are less slow than this, and gain about that. Otherwise other work had the cores.
  constexpr double most_crowding = 2.3;
  constexpr double least_speedup = 1.3;
  double& seconds = series.seconds.front();
  if (const int threads = series.key.threads; threads > 1) {
    const Series* const one = best.find(core_probe(1).key);
    if (one == nullptr) return false;
    const double alone = one->seconds.front() * threads;
    const double meeting = built_in::meeting_seconds(threads);
    if (seconds > meeting + most_crowding * alone / built_in::speedup(threads)) return false;
    seconds = std::min(seconds, meeting + alone / least_speedup);
  }
  const auto old = std::ranges::find(best.series, series.key, &Series::key);
  if (old == best.series.end()) {
    best.series.push_back(series);
    return true;
  }
  if (seconds >= old->seconds.front()) return false;
  *old = series;
  return true;
}

ModelPtr built_in_model(int cores) { return core::of_this_process<Measurements>().built_in(cores); }

void measure_if_due(Part part, int cores, const Settings& settings) {
  core::of_this_process<Measurements>().measure_if_due(part, cores, settings);
}

ModelPtr with_measurement(const ModelPtr& known) {
  return core::of_this_process<Measurements>().completing(known);
}

}  // namespace crossfft::dispatch
