// The sample rate among the settings that instruments write above their data.
#include "cli/input/table/headings.hpp"

namespace cli {
namespace {

constexpr std::size_t longest_setting = 160;
constexpr const char* rate_keys =
    "^ ((sample|sampling|scan|acquisition) ?(rate|freq|frequency)|abtastrate|rate|fs) (in )?(.*)";
constexpr const char* interval_keys =
    "^ ((sample|sampling|time|x) ?(interval|period|step|incr|increment)|delta ?[xt]|d ?t|increment|"
    "t ?inc|interval) (in )?(.*)";

double seconds_in(const std::string& unit) {
  const auto time = time_unit_called(std::string(trimmed(words_of(unit, "/0123456789"))));
  return time && time->per == 1 ? time->seconds : NAN;
}

/// Of a unit such as "kHz", "MSa/s" or "samples/min".
double hertz_in(const std::string& unit) {
  const auto parts =
      search(unit, "^([kmg]?) ?(hz|sps|sa|(s|sa|samples?|scans|points|1) ?(/| |per) ?([a-z]+))$");
  if (parts.empty()) return NAN;
  const double size = std::pow(1e3, std::string(" kmg").find(lower_case(parts[1])));
  return (unit.starts_with("mHz") ? 1e-3 : size) / (parts[5].empty() ? 1 : seconds_in(parts[5]));
}

bool is_unit(const std::string& unit) { return hertz_in(unit) > 0 || seconds_in(unit) > 0; }

/// A key, perhaps with its unit; then a number, perhaps with its unit.
StatedRate rate_in(std::string setting, char decimal) {
  for (auto* per_second : {"(1/s", "[1/s"}) replace_all(setting, per_second, "(Hz");
  auto halves = search(setting, "^([^:=,;]*[:=][^0-9.]*)(\\.?[0-9].*)");
  if (halves.empty()) halves = search(setting, "^([^0-9]*[^0-9.])(\\.?[0-9].*)");
  if (halves.empty()) return {};
  const auto rate = search(words_of(halves[1]), rate_keys);
  const auto interval = search(words_of(halves[1]), interval_keys);
  if (rate.empty() && interval.empty()) return {};

  // A rate may group its thousands as the data would; an interval has none.
  const std::string_view rest = halves[2];
  const bool by_comma = rate.empty() ? rest.find(',') < rest.find('.') : decimal == ',';
  double number = NAN;
  std::size_t size = rest.size() + 1;
  while (std::isnan(number) && --size > 0) {
    if (std::isdigit(static_cast<unsigned char>(rest[size - 1])) == 0) continue;
    number = number_in(rest.substr(0, size), by_comma ? ',' : '.');
    if (std::isnan(number)) number = number_in(rest.substr(0, size), by_comma ? '.' : ',');
  }
  std::string unit = search(trimmed(rest.substr(size)), "^[.([]? ?(( ?[^] \t.,;\"()])*)")[1];
  if (!is_unit(unit) && hertz_in(unit.substr(0, unit.find(' '))) > 0) unit.resize(unit.find(' '));
  std::string key_unit(trimmed((rate.empty() ? interval : rate)[5]));
  if (halves[1].find("mHz") != npos) key_unit = "mHz";
  if (unit.empty() || (!key_unit.empty() && !matches(halves[1], "[[(]"))) unit = key_unit;
  const std::string doubt = "the setting " + excerpt(trimmed(setting));
  if (!(number > 0)) return {};
  if (unit.empty()) return {rate.empty() ? 1 / number : number, doubt + " is taken in s or Hz"};
  if (seconds_in(unit) > 0) return {1 / (number * seconds_in(unit))};
  if (hertz_in(unit) > 0 && !rate.empty()) return {number * hertz_in(unit)};
  return {{}, doubt + " is not understood"};
}

}  // namespace

StatedRate rate_in_header(const Layout& layout, char decimal) {
  // Some oscilloscopes put their settings to the left of the first samples.
  const std::size_t above = layout.header().size();
  const Layout::Row* const rows = layout.header().data();
  StatedRate found;
  for (std::size_t line = 0; line < above + std::min(layout.data().size(), 40UL); ++line) {
    const Cells& cells = rows[line].cells;
    const std::size_t count = std::min(cells.size(), line < above ? 64 : layout.columns[0]);
    for (std::size_t i = 0; i < count; ++i) {
      const bool is_name = &rows[line] == layout.names && layout.width > 1;  // such as "Rate 2"
      if (cells[i].empty() || (is_name && matches(cells[i], "^[a-z ]*[0-9]+$"))) continue;
      // Its value stands in the next cell, in the one below, or in the same.
      const auto onwards = rows[line].text.substr(&cells[i].front() - rows[line].text.data(), 200);
      const std::string unit(cell_at(cells, i + 2).substr(0, longest_setting));
      Notes settings{text(cells[i], " ", cell_at(cells, i + 1), " ", is_unit(unit) ? unit : ""),
                     text(cells[i], " ", line + 1 < above ? cell_at(rows[line + 1].cells, i) : "")};

      if (layout.separator == ' ' || matches(cells[i], "[:= ][0-9.]")) settings = {onwards};
      for (const std::string& setting : settings) {
        StatedRate rate = rate_in(setting.substr(0, longest_setting), decimal);
        if (rate.hertz) return rate;
        if (found.doubt.empty()) found = rate;
      }
    }
  }
  return found;
}

}  // namespace cli
