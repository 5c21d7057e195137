// What the rows above a table's data say: the columns' names and units, and the sample rate.
#pragma once

#include "cli/input/table/dialect.hpp"

namespace cli {

/// Empty if it has none.
std::string name_of(const Preview& preview, std::size_t column);

/// The columns that the header calls so: exactly, or else in any case and without their unit.
std::vector<std::size_t> columns_called(const Preview& preview, const std::string& name);

/// Of the column's values: empty unless the header labels it so, or it is a well-known one.
std::string unit_of(const Preview& preview, std::size_t column);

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
  bool has_factor = false;      ///< as in "1/100 s"
  bool counts_minutes = false;  ///< "mm:ss"
  std::optional<TimeUnit> unit{};
  std::string calendar_part{};  ///< "year" to "hour", if that is all its name
};
Heading heading_of(const Preview& preview, std::size_t column);

/// Runs of letters, in lower case and with "u" for micro. "timeMs" is two.
std::vector<std::string> words_of(std::string text);

/// `list` has a blank before and after each word.
bool is_among(const std::string& word, std::string_view list);

/// The first that the words name: "seconds of day" are seconds.
std::optional<TimeUnit> time_unit_in(const std::vector<std::string>& words);

/// In hertz, from a setting such as "Sample rate = 48 kHz" or "Delta_X".
std::optional<double> rate_in_header(const Preview& preview, char decimal);

}  // namespace cli
