// A table's lines, their cells and what those hold.
#pragma once

#include "cli/input/file.hpp"

namespace cli {

/// Text as UTF-8, a line at a time, whichever way its lines end.
class LineReader {
 public:
  LineReader(InputFile file, const std::string& encoding);

  /// False at the end.
  bool next();

  /// Hands some hundred KiB of the next lines to a reader of their own.
  LineReader split_off();
  bool is_at_end() const { return has_ended_ && next_ == buffer_.size(); }

  /// With the line breaks of its quoted cells.
  std::string_view text() const { return text_; }
  std::uint64_t number() const { return number_; }

 private:
  LineReader() = default;
  void refill();

  InputFile file_;
  std::shared_ptr<void> converter_;
  std::string undecoded_, buffer_;
  std::string_view text_;
  std::size_t next_ = 0;
  std::uint64_t number_ = 0, count_ = 0;  // of the text's first line, and of its last
  bool has_ended_ = false;
};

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
