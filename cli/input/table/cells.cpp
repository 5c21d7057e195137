#include "cli/input/table/cells.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "cli/wording.hpp"

namespace cli {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

std::optional<double> plain_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto parsed = std::from_chars(text.begin(), text.end(), value);
  if (parsed.ptr != text.end() || text.empty() || std::isnan(value)) return std::nullopt;
  if (parsed.ec == std::errc::result_out_of_range) {
    return text.find("e-") != npos || text.find("E-") != npos ? 0 : INFINITY;
  }
  return value;
}

/// Bytes of a mark that groups thousands at the start of `text`.
std::size_t grouping_at(std::string_view text, char decimal) {
  if (text.front() == (decimal == '.' ? ',' : '.')) return 1;
  for (const std::string_view mark : {" ", "'", "\u2019", "\u00a0", "\u202f", "\u2009", "\xa0"}) {
    if (text.starts_with(mark)) return mark.size();
  }
  return 0;
}

/// Where the quote that opens at `start` closes; `start` if there is no such pair.
std::size_t quote_end(std::string_view line, std::size_t start) {
  if (start == line.size() || line[start] != '"') return start;
  std::size_t end = line.find('"', start + 1);
  while (end != npos && line.substr(end).starts_with("\"\"")) end = line.find('"', end + 2);
  return end == npos ? start : end;
}

}  // namespace

void split(std::string_view line, char separator, Cells& cells) {
  cells.clear();
  const bool by_blanks = separator == ' ';
  const auto find_separator = [&](std::size_t from) {
    return by_blanks ? line.find_first_of(" \t", from) : line.find(separator, from);
  };
  for (std::size_t start = 0; start < line.size();) {
    while (start < line.size() && (line[start] == ' ' || (by_blanks && line[start] == '\t'))) {
      ++start;
    }
    const std::size_t end = std::min(find_separator(quote_end(line, start)), line.size());
    std::string_view cell = trimmed(line.substr(start, end - start));
    // Blanks also part a heading from its unit.
    if (by_blanks && !cells.empty() && (cell.starts_with('(') || cell.starts_with('[')) &&
        cells.back().find_first_of("([") == npos) {
      cells.back() = {cells.back().begin(), cell.end()};
    } else {
      if (cell.size() >= 2 && cell.front() == cell.back() &&
          (cell.front() == '"' || cell.front() == '\'')) {
        cell = trimmed(cell.substr(1, cell.size() - 2));
      }
      cells.push_back(cell);
    }
    start = end + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool is_comment(std::string_view line) {
  line = trimmed(line);
  if (line.empty() || (line.front() != '#' && line.front() != '%' && !line.starts_with("//"))) {
    return false;
  }
  return line.size() == 1 || !is_missing(line.substr(0, line.find_first_of(",;\t")));
}

bool is_missing(std::string_view cell) {
  constexpr std::array words{"nan",  "-nan",    "+nan",    "na",    "n/a",   "#n/a", "#na",
                             "null", "none",    "missing", "-",     "--",    "---",  "?",
                             ".",    "#value!", "#div/0!", "#num!", "#ref!", "#nv"};
  if (cell.empty()) return true;
  return !is_digit(cell.back()) && cell.size() < 8 &&
         std::find(words.begin(), words.end(), lower_case(cell)) != words.end();
}

std::optional<double> number_in(std::string_view cell, char decimal) {
  constexpr std::size_t longest = 400;
  if (cell.empty() || cell.size() > longest) return std::nullopt;
  if (const auto value = decimal == '.' ? plain_number(cell) : std::nullopt) return value;

  std::array<char, longest> plain;
  std::size_t size = 0;
  std::size_t digits = 0;  // since the last mark
  bool is_grouped = false;
  bool is_whole_part = true;
  for (std::size_t step = 1; !cell.empty(); cell.remove_prefix(std::exchange(step, 1))) {
    char c = cell.front();
    if (is_digit(c)) {
      ++digits;
    } else if (const std::size_t mark = grouping_at(cell, decimal); mark > 0) {
      const bool is_first_group = digits >= 1 && digits <= 3 && plain[size - digits] != '0';
      if (!is_whole_part || (is_grouped ? digits != 3 : !is_first_group)) return std::nullopt;
      is_grouped = true;
      digits = 0;
      step = mark;
      continue;
    } else {
      if (is_grouped && digits != 3) return std::nullopt;
      is_grouped = false;
      is_whole_part = size == 0 && c != decimal;
      step = cell.starts_with("\u2212") ? 3 : 1;
      c = step == 3 ? '-' : (c == decimal ? '.' : (c == 'D' || c == 'd' ? 'e' : c));
    }
    plain[size++] = c;
  }
  return is_grouped && digits != 3 ? std::nullopt : plain_number({plain.data(), size});
}

}  // namespace cli
