// What the rows above a table's data say: the columns' names and units, and the sample rate.
#pragma once

#include "cli/input/dialect.hpp"

namespace cli {

/// Empty if it has none.
std::string name_of(const Preview& preview, std::size_t column);

/// Whether any row of the header calls the column so, in any case of letters if `loosely`.
bool is_called(const Preview& preview, std::size_t column, const std::string& name, bool loosely);

struct TimeUnit {
  double size;            ///< in the unit whose inverse is `frequency`
  const char* frequency;  ///< such as "Hz"
};

/// What a column's name, and the unit below it, say of it.
struct Heading {
  bool is_named = false;
  bool is_time = false;      ///< beyond doubt
  bool may_be_time = false;  ///< such as "t" and "x"
  bool is_date = false;
  bool is_counter = false;
  std::optional<TimeUnit> unit{};
  std::string calendar_part{};  ///< "year", "month", "day" or "date", if that is all its name
};
Heading heading_of(const Preview& preview, std::size_t column);

/// In hertz, from a setting such as "Sample rate = 48 kHz" or "Delta_X".
std::optional<double> rate_in_header(const Preview& preview, char decimal);

}  // namespace cli
