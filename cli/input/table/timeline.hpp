#pragma once

#include <deque>

#include "cli/input/table/headings.hpp"

namespace cli {

/// Tells whether rows are evenly spaced, in constant memory. A late or rounded time is made up for
/// by its neighbours, but a lost or repeated row shifts all the later ones: that is a break.
class Clock {
 public:
  /// From one time to the next that differs.
  struct Step {
    double time, rows;
    std::uint64_t line, row;  ///< where it ends
    bool is_break = false;
    double lost = 0;  ///< rows; not above 0 if the time stands still or goes back
  };

  void add(double time, std::uint64_t line);
  void finish();
  /// Over the steps that are no breaks.
  double period() const { return even_.time / even_.rows; }
  /// Whether the breaks are lost rows, and so few that filling them leaves the spectrum as it is.
  bool can_fill() const { return std::max(2 * lost_, 10 * longest_loss_ - 10) <= rows; }
  double mean_step() const;

  double resolution = HUGE_VAL;  ///< to which the times may have been rounded
  double first = 0, last = 0, shortest = HUGE_VAL, longest = 0;
  double rows = 0, most_rows = 1;  ///< in all, and with one time
  double drift = 0;                ///< beyond jitter, as a part of the time in which it builds up
  std::deque<Step> breaks;

 private:
  static constexpr std::size_t neighbours = 32;

  std::size_t reach() const { return std::clamp(steps_.size() / 4, 1UL, neighbours); }
  bool find_breaks(std::size_t end, double sign);
  bool lasts(std::size_t step, double period, double tick) const;
  void note_break(Step step);
  void judge(std::size_t end);

  std::vector<Step> steps_;
  std::size_t judged_ = 0;
  double lost_ = 0, longest_loss_ = 0;
  Step open_{}, even_{}, sum_{};  // the last time's rows; all steps but breaks; those in `steps_`
};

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
  double restarts_ = 0, modulus_ = 0;       // of a counter that starts again
};

}  // namespace cli
