#include "cli/table.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>

namespace cli {
namespace {

constexpr std::size_t longest_line = 1 << 20;

char separator_of(const std::string& row) {
  std::string unquoted;
  bool quoted = false;
  for (const char c : row) {
    quoted = quoted != (c == '"');
    if (!quoted) unquoted += c;
  }
  for (const char separator : {'\t', ';'}) {
    if (unquoted.find(separator) != std::string::npos) return separator;
  }
  return ',';
}

}  // namespace

bool TableReader::read_line() {
  text_.clear();
  ++line_;
  std::streambuf& bytes = *file_.rdbuf();
  int c = bytes.sbumpc();
  for (; c != EOF && c != '\n' && c != '\r'; c = bytes.sbumpc()) {
    if (text_.size() == longest_line) {
      throw std::runtime_error("line " + std::to_string(line_) +
                               " is longer than 1 MiB; put one sample on each line");
    }
    text_ += static_cast<char>(c);
  }
  if (c == '\r' && bytes.sgetc() == '\n') bytes.sbumpc();
  if (text_.starts_with("\xef\xbb\xbf")) text_.erase(0, 3);
  return c != EOF || !text_.empty();
}

void TableReader::split() {
  cells_.assign(1, {});
  bool quoted = false;
  for (const char c : text_) {
    if (c == '"') {
      quoted = !quoted;
    } else if (c == separator_ && !quoted) {
      cells_.emplace_back();
    } else if (c != ' ' || !cells_.back().empty()) {
      cells_.back() += c;
    }
  }
  for (std::string& cell : cells_) cell.erase(cell.find_last_not_of(' ') + 1);
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

bool TableReader::next() {
  empty_lines_ = 0;
  while (read_line()) {
    if (text_.starts_with('#') && !text_.starts_with("#N/A")) continue;
    if (separator_ == '\0' && text_.find_first_not_of(" \t,;") != std::string::npos) {
      separator_ = separator_of(text_);
    }
    split();
    if (separator_ != '\0' && !cells_.empty()) return true;
    ++empty_lines_;
  }
  return false;
}

std::optional<double> TableReader::number(std::size_t column) const {
  std::string cell = column < cells_.size() ? cells_[column] : "";
  if (separator_ != ',') std::replace(cell.begin(), cell.end(), ',', '.');
  const char* const end = cell.data() + cell.size();
  double value = 0;
  const auto parsed = std::from_chars(cell.data() + (cell.starts_with('+') ? 1 : 0), end, value);
  return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

}  // namespace cli
