// A few series that are timed in passing and kept in memory, where no profile has them.
#pragma once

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

/// When to measure again, in case the machine was busy: ever more rarely, within a budget.
class Repeats {
 public:
  explicit Repeats(double budget_seconds) : left_(budget_seconds) {}

  bool is_due(double now) const { return now >= due_; }
  void count(double now, double seconds);

 private:
  static constexpr double first_wait = 0.25;
  static constexpr double growth = 8;

  double left_;
  double due_ = 0;
  double wait_ = first_wait;
};

/// Takes a probe's series, unless an earlier one was faster or other work plainly disturbed it.
bool keep_if_better(Profile& best, const Series& series);

}  // namespace crossfft::dispatch
