// Delimited text, a row at a time.
#pragma once

#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace cli {

/// Splits at the separator of the first row: a tab, a semicolon or a comma. Passes over empty rows
/// and those that start with '#'.
class TableReader {
 public:
  explicit TableReader(const std::string& path) : file_(path, std::ios::binary) {}

  /// False at the end.
  bool next();

  const std::vector<std::string>& cells() const { return cells_; }
  std::size_t line() const { return line_; }
  /// Just before this row.
  std::size_t empty_lines() const { return empty_lines_; }

  /// Unless commas separate the cells, a comma is a decimal point. Nothing if it is no number.
  std::optional<double> number(std::size_t column) const;

 private:
  bool read_line();
  void split();

  std::ifstream file_;
  std::string text_;
  std::vector<std::string> cells_;
  std::size_t line_ = 0, empty_lines_ = 0;
  char separator_ = '\0';
};

}  // namespace cli
