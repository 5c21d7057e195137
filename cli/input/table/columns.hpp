#pragma once

#include "cli/input/table/headings.hpp"

namespace cli {

/// Which of a table's columns hold the signal, and which its time.
struct Columns {
  /// A counter orders the rows, but gives no rate. A stamp is a date, a time of day or one of each,
  /// and a calendar has columns of numbers for the year, the month and perhaps the day and hour.
  enum class Form { none, counter, number, stamp, calendar };

  Form form = Form::none;
  std::vector<std::size_t> time{};
  Heading heading{};                  ///< of the time
  std::vector<std::size_t> signal{};  ///< several, if the series is wrapped
};

Columns choose_columns(const Layout& layout, const SignalRequest& request, SignalInfo& info);

}  // namespace cli
