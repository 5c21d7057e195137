#pragma once

#include <array>

#include "core/system/timing.hpp"
#include "dispatch/cost/cost_model.hpp"
#include "dispatch/settings.hpp"

namespace crossfft::dispatch {

/// Times routes on scratch arrays, which it keeps from one problem to the next.
class RouteTimer {
 public:
  explicit RouteTimer(Settings settings);

  /// A route, and where its data is to lie.
  struct Entry {
    Choice choice;
    Sites sites;
  };

  /// The seconds of each; infinity for one that cannot be built. Throws if the arrays cannot
  /// be had.
  std::vector<double> time(const Computation& work, const std::vector<Entry>& entries,
                           const core::RaceRules& rules);

 private:
  struct Array {
    std::shared_ptr<void> memory;
    Index bytes = 0;
  };

  std::byte* array(std::size_t side, Memory memory, Index bytes, std::byte fill);

  Settings settings_;
  std::array<std::array<Array, 3>, 2> arrays_;  // by side and kind of memory
};

/// Policy::measure(): every plausible route for data in host or pinned memory, timed.
Estimates measure_routes(const Computation& work, const Settings& settings, Sites sites,
                         const CostModel& model, int cores, bool has_gpu);

}  // namespace crossfft::dispatch
