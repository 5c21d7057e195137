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

/// If it never has, or a repeat is due. Measuring the GPU starts it.
void measure_if_due(Part part, int cores, const Settings& settings);

/// `known`, with what has been measured of this machine.
ModelPtr with_measurement(const ModelPtr& known);

/// When to measure: at once and, in case the machine was busy, four more times within five hours.
class Repeats {
 public:
  /// Whether it is time, at that age of the process.
  bool take_turn(double now) {
    if (left_ == 0 || now < due_) return false;
    --left_;
    due_ = now + std::exchange(wait_, 32 * wait_);
    return true;
  }

 private:
  int left_ = 5;
  double due_ = 0;
  double wait_ = 0.5;
};

/// Takes a probe's series, unless an earlier one was faster or other work plainly disturbed it.
bool keep_if_better(Profile& best, Series series);

}  // namespace crossfft::dispatch
