#include "core/system/timing.hpp"

#include <algorithm>
#include <limits>

namespace crossfft::core {
namespace {

// A run shorter than this depends on what the last one left in the caches, and on awake threads.
constexpr double warm_seconds = 10e-3;

double time_of(const Runner& run, int repeats) {
  const Stopwatch clock;
  for (int i = 0; i < repeats; ++i) run();
  return clock.seconds() / repeats;
}

struct Record {
  std::vector<double> samples;
  double least = std::numeric_limits<double>::infinity();

  void add_sample(const Runner& run, double sample_seconds) {
    // Long enough for the last runner's threads to fall asleep, too.
    for (const Stopwatch clock; least < warm_seconds && clock.seconds() < 2 * sample_seconds;) {
      least = std::min(least, time_of(run, 1));
    }
    const double repeats = std::clamp(sample_seconds / least, 1.0, 1e5);
    samples.push_back(time_of(run, static_cast<int>(repeats)));
    least = std::min(least, samples.back());
  }

  double quantile(double part) {
    std::sort(samples.begin(), samples.end());
    return samples[static_cast<std::size_t>(static_cast<double>(samples.size() - 1) * part)];
  }
};

}  // namespace

std::vector<double> race(std::span<const Runner> runners, const RaceRules& rules,
                         const std::function<void(const Runner&)>& check) {
  const Stopwatch clock;
  std::vector<Record> records(runners.size());
  // The first run loads code and touches memory, so it counts only if it is too long to repeat.
  for (std::size_t i = 0; i < runners.size(); ++i) {
    const Runner first = [&] { records[i].least = time_of(runners[i], 1); };
    check ? check(first) : first();
    if (records[i].least > rules.seconds) records[i].samples.push_back(records[i].least);
  }
  for (int round = 0;
       round < rules.most_rounds && (round < rules.least_rounds || clock.seconds() < rules.seconds);
       ++round) {
    double best = std::numeric_limits<double>::infinity();
    for (const Record& record : records) best = std::min(best, record.least);
    for (std::size_t i = 0; i < runners.size(); ++i) {
      Record& record = records[i];
      const bool hopeless = rules.give_up_ratio > 0 && !record.samples.empty() &&
                            record.least > rules.give_up_ratio * best;
      if (!hopeless && std::ssize(record.samples) <= round) {
        record.add_sample(runners[i], rules.sample_seconds);
      }
    }
  }
  std::vector<double> seconds;
  seconds.reserve(records.size());
  for (Record& record : records) seconds.push_back(record.quantile(rules.quantile));
  return seconds;
}

}  // namespace crossfft::core
