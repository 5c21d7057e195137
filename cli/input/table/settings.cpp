// The sample rate among the settings that instruments write above their data.
#include "cli/input/table/headings.hpp"

namespace cli {
namespace {

/// What one of a unit such as "kHz", "MSa/s" or "samples/min" is in hertz, or one such as "ms" in
/// seconds, negated. 0 if it is neither.
double size_of(const std::string& unit) {
  const auto seconds = [](const std::string& name) {
    const auto time = time_unit_called(std::string(trimmed(words_of(name))));
    return time && std::string_view(time->frequency) == "Hz" && !matches(name, "[/0-9]")
               ? time->size
               : 0;
  };
  const auto parts = search(
      unit, "^([kmg]?) ?((hz|hertz|sps|sa)|(s|sa|samples?|scans|points|1) ?(/|per) ?([a-z]+))$");
  if (parts.empty()) return -seconds(unit);
  const double period = parts[3].empty() ? seconds(parts[6]) : 1;
  const double factor =
      std::pow(1e3, parts[1].empty() ? 0 : std::string("kmg").find(lower_case(parts[1])) + 1);
  return period == 0 ? 0 : (unit.starts_with("mHz") ? 1e-3 : factor) / period;
}

StatedRate rate_in(const std::string& setting, char decimal) {
  const auto parts = search(
      setting,
      "^[^a-z0-9]*((sampl(e|ing)|scan|acquisition)[^a-z]?(rate|freq|frequency)|abtastrate|rate|fs|"
      "(sampl(e|ing)[^a-z]?(interval|period)|delta[^a-z]?[xt]|dt|(x|time)?[^a-z]?incr(ement)?|tinc|"
      "time[^a-z]?step|interval))");
  if (parts.empty()) return {};
  const bool is_rate = parts[5].empty();
  const auto rest = search(
      setting.substr(parts[0].size()),
      R"(^[ _]*(in )?[[(]?([^]):=0-9"]*|1/s)[])]?[]):="[:space:]]*(\+?[0-9.]([0-9.,' ]|[ed][-+]?[0-9]|[^ -~]{2,3}[0-9]{3})*)([^,;"(]*))");
  if (rest.empty()) return {};
  const std::string key_unit(trimmed(rest[2]));
  // A rate may group its thousands as the data would; an interval has none.
  const char mark = is_rate ? decimal : (rest[3].find(',') < rest[3].find('.') ? ',' : '.');
  const std::string digits = rest[3].substr(0, std::min(rest[3].find("  "), rest[3].find(", ")));
  const std::string_view bare =
      std::string_view(digits).substr(0, digits.find_last_of("0123456789") + 1);
  const double value =
      number_in(bare, mark).value_or(number_in(bare, mark == '.' ? ',' : '.').value_or(0));
  std::string unit(rest[3].find(',', bare.size()) == npos ? trimmed(rest[5]) : "");
  unit.resize(std::min({unit.find("  "), unit.find_first_of(".\t"), unit.size()}));
  if (size_of(unit) == 0 && size_of(unit.substr(0, unit.find(' '))) != 0)
    unit.resize(unit.find(' '));
  if (unit.empty()) unit = key_unit;
  const double size = unit.empty() ? (is_rate ? 1 : -1) : size_of(unit);
  if (!(value > 0) || size == 0 || (size > 0 && !is_rate) ||
      (!key_unit.empty() && size_of(key_unit) == 0)) {
    return {{}, "the setting " + excerpt(setting) + " is not understood, and gives no rate"};
  }
  return {size > 0 ? value * size : -1 / (value * size),
          unit.empty() ? text("the setting ", excerpt(setting), " names no unit, and is taken as ",
                              is_rate ? "Hz" : "seconds")
                       : ""};
}

}  // namespace

StatedRate rate_in_header(const Layout& layout, std::size_t column, char decimal) {
  // Some oscilloscopes put their settings to the left of the first samples.
  constexpr std::size_t rows_beside_data = 40;
  constexpr std::size_t most_columns = 64;
  constexpr std::size_t longest = 160;
  const std::size_t above = layout.header().size();
  const std::span rows(layout.header().data(),
                       above + std::min(layout.data().size(), rows_beside_data));
  StatedRate found;
  for (std::size_t line = 0; line < rows.size(); ++line) {
    const Cells& cells = rows[line].cells;
    for (std::size_t i = 0;
         i < std::min(cells.size(), line < above ? most_columns : layout.columns[0]); ++i) {
      if (cells[i].empty()) continue;
      // Its value stands in the same cell, in the next or over each column, or in the cell below.
      const std::string key = std::string(cells[i].substr(0, longest)) + '\t';
      const std::string unit(cell_at(cells, i + 2).substr(0, longest));
      const bool is_own =
          i == 0 && is_number(cell_at(cells, 1)) && is_number(cell_at(cells, column));
      const bool is_whole = layout.separator == ' ' || matches(key, "[:= ][0-9.]");
      for (const std::string& setting :
           {is_whole ? rows[line].text.substr(cells[i].data() - rows[line].text.data(), longest)
                     : text(key, cell_at(cells, is_own && column > 0 ? column : i + 1), " ",
                            size_of(unit) != 0 ? unit : ""),
            line + 1 < above && !is_whole ? text(key, cell_at(rows[line + 1].cells, i)) : ""}) {
        const StatedRate rate = rate_in(setting.substr(0, longest), decimal);
        if (rate.hertz) return rate;
        if (found.doubt.empty()) found = rate;
      }
    }
  }
  return found;
}

}  // namespace cli
