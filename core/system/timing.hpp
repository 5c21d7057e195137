// Timing work on a noisy machine.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

namespace crossfft::core {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

using Runner = std::function<void()>;

struct RaceRules {
  double seconds = 0.2;  ///< after which no further round starts, once the least are run
  int least_rounds = 3;
  int most_rounds = 31;
  double give_up_ratio = 0;  ///< drops a runner that is this much slower than the best; 0: never
  double sample_seconds = 200e-6;  ///< short runs are repeated to fill this
  double quantile = 0.5;           ///< of the samples, which stands for all
};

/// The seconds of one run of each. Runners take turns, so that all meet the same noise.
/// Each one's first run is made through `check`, if that is given.
std::vector<double> race(std::span<const Runner> runners, const RaceRules& rules,
                         const std::function<void(const Runner&)>& check = {});

}  // namespace crossfft::core
