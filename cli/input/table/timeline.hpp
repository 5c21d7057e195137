// A table's time: which columns hold it, and whether it steps evenly.
#pragma once

#include "cli/input/table/headings.hpp"

namespace cli {

struct TimeColumns {
  enum class Form {
    none,
    counter,  ///< 1, 2, 3: it orders the rows, but gives no rate
    number,
    stamp,    ///< a date, a time of day, or one of each
    calendar  ///< year, month and perhaps day, as numbers
  };

  Form form = Form::none;
  std::vector<std::size_t> columns{};
  std::vector<std::size_t> counters{};  ///< other columns that are no signal
  Heading heading{};
  char decimal = '.';
};

/// `signal` is a column that the user chose, and so is not the time.
TimeColumns find_time(const Preview& preview, std::optional<std::size_t> signal);

/// Follows the time from row to row.
class Timeline {
 public:
  /// With `month_first`, 01/02/2024 is in January.
  Timeline(TimeColumns columns, bool month_first)
      : columns_(std::move(columns)), month_first_(month_first) {}

  void add(const Cells& cells, std::uint64_t line);

  /// Why the rows are not evenly spaced; empty if they are.
  std::string fault() const;

  /// The same for the last row alone: rounded times may wander, but not drift by half a step.
  bool is_adrift(const Timeline& whole) const;

  /// Sets the rate and its unit, and notes what was assumed. There must be no fault. Returns the
  /// note that guesses a missing unit, if there is one.
  std::string describe(SignalInfo& info) const;

 private:
  /// The time from the row before to the one on `line`.
  struct Interval {
    double size = 0;
    std::uint64_t line = 0;
  };

  std::optional<double> time_of(const Cells& cells);
  std::optional<double> seconds_of(Stamp stamp);
  double mean_step() const { return (last_ - first_) / static_cast<double>(rows_ - 1); }

  TimeColumns columns_;
  bool month_first_;
  std::string fault_;
  std::uint64_t rows_ = 0;
  double first_ = 0, last_ = 0;
  Interval shortest_, longest_;
  Stamp last_stamp_;
  std::int64_t first_day_ = 0;
  int months_ = 0;  // from each date to the next; -1 if that varies
};

}  // namespace cli
