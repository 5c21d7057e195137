#pragma once

#include "cli/input/table/clock.hpp"
#include "cli/input/table/headings.hpp"

namespace cli {

/// If the day comes first in 01/02/2024, and if the month does. NaN where a row has no such time.
using Times = std::pair<double, double>;

/// Follows a table's time from row to row, and finds the rate.
class Timeline {
 public:
  Timeline(const Layout& layout, Columns columns, char decimal);

  /// Other threads may call this while one adds.
  Times times_of(const Cells& cells, char decimal) const;
  void add(Times times, std::uint64_t line);

  /// Sets the rate and notes what was assumed, or throws if there is no one rate. With `fills`, it
  /// returns where rows are lost, for the caller to fill them in.
  std::deque<Clock::Step> finish(SignalInfo& info, const StatedRate& stated, bool fills);

 private:
  std::optional<Stamp> stamp_of(const Cells& cells) const;
  TimeUnit find_unit(const Clock& clock, std::string& guess) const;

  Columns columns_;
  bool counts_minutes_;
  double origin_ = 0;  // taken from all times, which keeps their last digits
  Stamp first_stamp_;
  std::array<Clock, 2> clocks_;
  std::array<std::uint64_t, 2> misfits_{};  // rows that are no date in that order
  double restarts_ = 0;                     // what a counter has counted in its earlier rounds
};

}  // namespace cli
