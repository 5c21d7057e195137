#include "dispatch/cost/sources.hpp"

#include <algorithm>
#include <cmath>

#include "dispatch/backends.hpp"
#include "dispatch/profile/families.hpp"

namespace crossfft::dispatch {

Sources::Sources(const Profile& profile) : profile_(profile) {
  if (const Series* const rows = profile.find(core_probe(1).key)) {
    const Problem row = problem_of({1, prime_row_length}, core::Type::c2c, core::Scalar::f32);
    const double count =
        static_cast<double>(rows->bytes.back()) / static_cast<double>(row.item_bytes());
    pace_.core = rows->seconds.back() / count / general_engine().cost(row).value_or(1);
  }
  const auto pace_at = [&](const Probe& probe) {
    const auto bytes = static_cast<double>(probe.bytes());
    return profile.find(probe.key) != nullptr
               ? gpu(probe.key)(probe.bytes()) / built_in::gpu_seconds(probe.key, bytes, pace_)
               : 1;
  };
  // In this order, since each probe includes a little of those before it.
  pace_.launch = pace_at(launch_probe());
  pace_.both_ways = pace_.one_way = pace_at(one_way_probe());
  pace_.both_ways *= pace_at(both_ways_probe());
}

std::shared_ptr<const Curve> Sources::measured(const Series::Key& key) const {
  const Series* const series = profile_.find(key);
  return series != nullptr ? std::make_shared<const Curve>(*series) : nullptr;
}

std::string Sources::stand_in(Family family, const std::string& engine) const {
  std::string other = engine;
  for (const Series& series : profile_.series) {
    const Series::Key& key = series.key;
    if (key.route != RouteKind::cpu || key.family != family || key.threads != 1) continue;
    if (key.engine == engine) return engine;
    other = key.engine;
  }
  return other;
}

double Sources::speedup(const std::string& engine, int threads) const {
  const std::string timed = stand_in(Family::prime_rows, engine);
  const auto series_at = [&](int count) {
    return profile_.find({.family = Family::prime_rows, .threads = count, .engine = timed});
  };
  const Series* const alone = series_at(1);
  const Series* const together =
      series_at(threads) != nullptr ? series_at(threads) : series_at(cores());
  if (threads == 1 || alone == nullptr || together == nullptr) return built_in::speedup(threads);
  const auto seconds_per_byte = [](const Series& series) {
    const double seconds = series.seconds.back();
    return std::max(seconds - built_in::meeting_seconds(series.key.threads), seconds / 2) /
           static_cast<double>(series.bytes.back());
  };
  const double count = together->key.threads;
  const double gain =
      std::clamp(seconds_per_byte(*alone) / seconds_per_byte(*together), 1.0, count);
  // Each doubling of the threads gains alike.
  return std::pow(gain, std::log(threads) / std::log(count));
}

Curve Sources::measured_or(const Series::Key& key, const Curve& usual) const {
  const Series* const series = profile_.find(key);
  return series != nullptr ? Curve(*series, usual) : usual;
}

Curve Sources::batches(Series::Key key) const {
  const double gain = speedup(key.engine, key.threads);
  const Curve usual([&](double bytes) { return built_in::batch_seconds(key, bytes, gain, pace_); });
  key.engine = stand_in(key.family, key.engine);
  return measured_or(key, usual);
}

Curve Sources::gpu(const Series::Key& key) const {
  return measured_or(key,
                     Curve([&](double bytes) { return built_in::gpu_seconds(key, bytes, pace_); }));
}

}  // namespace crossfft::dispatch
