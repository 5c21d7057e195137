// A table's rows and what their cells hold.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace cli {

constexpr std::size_t npos = std::string_view::npos;

using Cells = std::vector<std::string_view>;

/// Without their quotes and outer blanks, and without empty cells at the end. A separator of ' '
/// stands for any run of blanks.
void split(std::string_view line, char separator, Cells& cells);

bool is_comment(std::string_view line);

/// Empty, or one of the ways in which programs write that there is no value.
bool is_missing(std::string_view cell);

/// With that decimal mark; the other mark, an apostrophe or a space may group thousands.
std::optional<double> number_in(std::string_view cell, char decimal);

/// With either mark.
inline bool is_number(std::string_view cell) {
  return number_in(cell, '.') || number_in(cell, ',');
}

/// A date, a time of day or both.
struct Stamp {
  int year = 0;  ///< 0 if there is no date. Two digits are taken for 1901 to 2000
  int month = 1, day = 1;
  bool is_short_year = false;
  bool may_swap = false;       ///< month and day, as in 01/02/2024
  bool lacks_seconds = false;  ///< so that 12:30 may be minutes and seconds
  double seconds = 0;          ///< from midnight, in UTC if a zone is named
};
std::optional<Stamp> stamp_in(std::string_view cell);

}  // namespace cli
