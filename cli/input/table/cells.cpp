#include "cli/input/table/cells.hpp"

#include <boost/spirit/home/x3.hpp>
#include <charconv>
#include <sstream>

#include "cli/pattern.hpp"

namespace cli {
namespace {

double plain_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = NAN;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end != text.end() || text.empty()) return NAN;
  return error == std::errc{} ? value : std::strtod(std::string(text).c_str(), nullptr);
}

/// In any other way than C's.
[[gnu::noinline]] double local_number(std::string_view cell, char decimal) {
  struct Thousands : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
  };
  thread_local std::string text;  // with a decimal point, and commas between thousands
  for (char& c : text = cell) {
    const bool groups = c == '.' || c == ' ' || c == '\'';
    c = c == decimal ? '.' : (groups ? ',' : (c == 'D' || c == 'd' ? 'e' : c));
  }
  if (std::ranges::any_of(text, [](unsigned char c) { return c == '$' || c > 0x7f; })) {
    for (auto* gap : {"’", "\u00a0", "\u202f", "\u2009", "\xa0"}) replace_all(text, gap, ",");
    for (auto* currency : {"$,", "$", "€,", "€", "£"}) replace_all(text, currency, "");
    replace_all(text, "\u2212", "-");
  }
  if (text.find(',') == npos) return plain_number(text);
  static const std::locale thousands(std::locale::classic(), new Thousands);
  std::istringstream stream(text);
  stream.imbue(thousands);
  double value = 0;
  const bool leads_with_zero = text[text.find_first_not_of("+-")] == '0';
  return !leads_with_zero && stream >> value && stream.eof() ? value : NAN;
}

}  // namespace

[[gnu::flatten]] void split(std::string_view line, char separator, Cells& cells) {
  namespace x3 = boost::spirit::x3;
  const auto quoted = '"' >> *(~x3::char_('"') | "\"\"") >> '"';
  const auto blank = x3::lit(' ') | '\t';
  const auto bracket = x3::lit('(') | '[';  // keeps a heading with its unit
  const auto word =
      -quoted >> *(x3::char_ - blank - bracket) >> -(*blank >> bracket) >> *(x3::char_ - blank);
  cells.clear();
  for (const char* at = line.begin(); at < line.end(); at += at < line.end() ? 1 : 0) {
    while (at < line.end() && (*at == ' ' || (*at == '\t' && separator == ' '))) ++at;
    const char* const start = at;
    separator == ' ' ? x3::parse(at, line.end(), word) : x3::parse(at, line.end(), quoted);
    const std::size_t end = at - line.begin();
    if (separator != ' ') at += std::min(line.find(separator, end), line.size()) - end;
    std::string_view cell = trimmed({start, at});
    if (cell.size() >= 2 && cell[0] == cell.back() && (cell[0] == '"' || cell[0] == '\'')) {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    cells.emplace_back(cell.data(), cell.size());
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool is_missing(std::string_view cell) {
  if (cell.empty() || cell.size() > (cell[0] == '#' ? 20 : 7)) return cell.empty();
  if (cell.back() >= '0' && cell.back() <= '9') return false;
  return matches(cell, "^([-+]?nan|#?n/?a|#nv|null|none|missing|-{1,3}|[?.]|#{3,}|#[a-z/0]+[!?])$");
}

[[gnu::flatten]] double number_in(std::string_view cell, char decimal) {
  if (cell.size() > 400 || (decimal == '\0' && cell.find_first_of(".,") != npos)) return NAN;
  const double value = decimal == ',' ? NAN : plain_number(cell);
  return std::isnan(value) ? local_number(cell, decimal == ',' ? ',' : '.') : value;
}

}  // namespace cli
