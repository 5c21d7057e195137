// A table's rows and what their cells hold.
#pragma once

#include <optional>

#include "cli/wording.hpp"

namespace cli {

using Cells = std::vector<std::string_view>;

/// Without their quotes and outer blanks, and without empty cells at the end. A separator of ' '
/// stands for any run of blanks.
void split(std::string_view line, char separator, Cells& cells);

inline std::string_view cell_at(const Cells& cells, std::size_t column) {
  return column < cells.size() ? cells[column] : std::string_view();
}

/// Empty, or one of the ways in which programs write that there is no value.
bool is_missing(std::string_view cell);

/// With that decimal mark; the other mark, an apostrophe or a space may group thousands. A mark of
/// 0 is not yet known, and takes only whole numbers. NaN if the cell is no number.
double number_in(std::string_view cell, char decimal);

inline bool is_number(std::string_view cell) {
  return !std::isnan(number_in(cell, '.')) || !std::isnan(number_in(cell, ','));
}

/// A date, a time of day or both.
struct Stamp {
  int year = 0;  ///< 0 if there is no date
  int month = 1, day = 1;
  bool may_swap = false;      ///< month and day, as in 01/02/2024
  double seconds = 0;         ///< from midnight, in UTC if a zone is named
  double resolution = 86400;  ///< what its last digit counts
};
std::optional<Stamp> stamp_in(std::string_view cell);

enum class Content { missing, number, stamp, text };

inline Content content_of(std::string_view cell) {
  if (is_missing(cell)) return Content::missing;
  return is_number(cell) ? Content::number : (stamp_in(cell) ? Content::stamp : Content::text);
}

}  // namespace cli
