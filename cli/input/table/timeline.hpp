#pragma once

#include "cli/input/table/clock.hpp"
#include "cli/input/table/columns.hpp"

namespace cli {

/// Follows a table's time from row to row, and finds the rate.
class Timeline {
 public:
  /// With `month_first`, 01/02/2024 is in January.
  Timeline(const Columns& columns, bool month_first);

  /// False if the row has no time.
  bool add(const Cells& cells, std::uint64_t line, char decimal);

  /// Once the clock has finished: sets the rate and notes what was assumed, or throws if there is
  /// no one rate. With `fills`, the clock's breaks may be lost rows, for the caller to fill in.
  void describe(SignalInfo& info, const StatedRate& stated, bool fills) const;

  Clock clock;

 private:
  std::optional<double> number_of(std::string_view cell, char decimal);
  std::optional<double> seconds_of(const Cells& cells);
  TimeUnit find_unit(std::string& guess) const;

  Columns columns_;
  bool month_first_, counts_minutes_, is_monthly_ = true;
  long double origin_ = 0;  // taken from all times, which keeps their last digits
  Stamp last_stamp_;
};

}  // namespace cli
