// A few series that are timed in passing and kept in memory, where no profile has them.
#pragma once

#include <utility>

#include "dispatch/cost/cost_model.hpp"
#include "dispatch/settings.hpp"

namespace crossfft::dispatch {

using ModelPtr = std::shared_ptr<const CostModel>;

/// Of a machine of which nothing is known but its cores.
ModelPtr built_in_model(int cores);

enum class Part { one_core, all_cores, gpu };

/// `known`, with what has been measured of this machine. It first measures that part if it never
/// has, or if a repeat is due. Measuring the GPU starts it.
ModelPtr with_measurement(const ModelPtr& known, Part part, int cores, const Settings& settings);

/// When to measure again, in case the machine was busy: six times in a process's first three days.
class Repeats {
 public:
  /// Whether it is time, at that age of the process.
  bool take_turn(double now) {
    if (now < due_) return false;
    due_ = now + std::exchange(wait_, 16 * wait_);
    return true;
  }

 private:
  double due_ = 0;
  double wait_ = 0.25;
};

/// Takes a probe's series, unless an earlier one was faster or other work plainly disturbed it.
bool keep_if_better(Profile& best, Series series);

}  // namespace crossfft::dispatch
