#include "cli/input/table/cells.hpp"

#include <boost/spirit/home/x3.hpp>
#include <charconv>
#include <sstream>

#include "cli/pattern.hpp"

namespace cli {
namespace {

std::optional<double> plain_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (end != text.end() || text.empty() || std::isnan(value)) return std::nullopt;
  return error == std::errc{} ? value : std::strtod(std::string(text).c_str(), nullptr);
}

std::optional<double> grouped_number(const std::string& text) {
  struct Thousands : std::numpunct<char> {
    std::string do_grouping() const override { return "\3"; }
  };
  static const std::locale thousands(std::locale::classic(), new Thousands);
  static std::istringstream stream;
  if (stream.getloc() != thousands) stream.imbue(thousands);
  stream.clear();
  stream.str(text);
  double value = 0;
  const bool leads_with_zero = text[text.find_first_not_of("+-")] == '0';
  return !leads_with_zero && stream >> value && stream.eof() ? std::optional(value) : std::nullopt;
}

}  // namespace

void split(std::string_view line, char separator, Cells& cells) {
  namespace x3 = boost::spirit::x3;
  const auto keep = [&](auto& context) {
    std::string_view cell = trimmed({x3::_attr(context).begin(), x3::_attr(context).end()});
    if (cell.size() >= 2 && cell[0] == cell.back() && (cell[0] == '"' || cell[0] == '\'')) {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  };
  const auto quoted = -x3::raw['"' >> *(~x3::char_('"') | "\"\"") >> '"'];
  cells.clear();
  if (separator == ' ') {
    const auto blank = x3::lit(' ') | '\t';
    const auto bracket = x3::lit('(') | '[';  // keeps a heading with its unit
    const auto word = quoted >> *(x3::char_ - blank - bracket) >> -x3::raw[*blank >> bracket];
    x3::parse(line.begin(), line.end(),
              *blank >> x3::raw[word >> *(x3::char_ - blank)][keep] % +blank);
  } else {
    x3::parse(line.begin(), line.end(),
              x3::raw[*x3::lit(' ') >> quoted >> *~x3::char_(separator)][keep] % separator);
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

bool is_missing(std::string_view cell) {
  if (cell.empty() || std::isdigit(static_cast<unsigned char>(cell.back())) != 0)
    return cell.empty();
  return cell.size() <= 20 && (cell[0] == '#' || cell.size() < 8) &&
         matches(cell,
                 R"(^([-+]?nan|#?n/?a|#nv|null|none|missing|-{1,3}|[?.]|#{3,}|#[a-z/0]+[!?])$)");
}

std::optional<double> number_in(std::string_view cell, char decimal) {
  constexpr std::size_t longest = 400;
  if (cell.empty() || cell.size() > longest) return std::nullopt;
  if (const auto value = decimal == '.' ? plain_number(cell) : std::nullopt) return value;
  static std::string text;  // with a decimal point, and commas between thousands
  for (char& c : text = cell) {
    c = c == decimal ? '.'
                     : (c == '.' || c == ' ' || c == '\'' ? ',' : (c == 'D' || c == 'd' ? 'e' : c));
  }
  if (const auto value = plain_number(text)) return value;
  if (std::ranges::any_of(text, [](unsigned char c) { return c == '$' || c > 0x7f; })) {
    for (const char* const mark : {"\u2019", "\u00a0", "\u202f", "\u2009", "\xa0"})
      replace_all(text, mark, ",");
    for (const char* const sign : {"$,", "$", "\u20ac,", "\u20ac", "\u00a3"})
      replace_all(text, sign, "");
    replace_all(text, "\u2212", "-");
  }
  return text.find(',') == npos ? plain_number(text) : grouped_number(text);
}

}  // namespace cli
