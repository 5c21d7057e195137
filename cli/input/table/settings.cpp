// The sample rate among the settings that instruments write above their data.
#include <cmath>

#include "cli/input/table/headings.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr std::size_t longest_setting = 80;

/// Hertz in a unit such as "kHz", "MSa/s" or "samples/min". Nothing if it is no such unit.
std::optional<double> hertz_in(std::string_view unit) {
  std::string lower = lower_case(unit);
  std::erase(lower, ' ');
  const std::size_t slash = std::min(lower.find('/'), lower.find("per"));
  const auto period =
      slash == npos ? TimeUnit{1, "Hz"}
                    : time_unit_in(words_of(lower.substr(slash + (lower[slash] == '/' ? 1 : 3))));
  if (!period || std::string_view(period->frequency) != "Hz") return std::nullopt;
  const std::string count = lower.substr(0, slash);
  const std::string_view names =
      slash == npos ? " hz sps sa " : " s sa sample samples scans points 1 ";
  if (is_among(count, names)) return 1 / period->size;
  if (count.empty() || !is_among(count.substr(1), names)) return std::nullopt;
  if (unit.starts_with("mHz")) return 1e-3;
  const std::size_t prefix = std::string_view("kmg").find(count[0]);
  return prefix == npos ? std::nullopt : std::optional(std::pow(1e3, prefix + 1) / period->size);
}

/// `rest` holds what may be the value and its unit. A unit that is not understood makes it no rate.
std::optional<double> rate_from(std::string_view key, std::string_view rest, char decimal) {
  if (key.size() > longest_setting) return std::nullopt;
  const std::size_t open = key.find_first_of("([");
  std::string unit(open == npos ? "" : key.substr(open + 1, key.find_first_of(")]") - open - 1));
  std::vector<std::string> words = words_of(std::string(key.substr(0, open)));
  if (words.size() > 1 && (hertz_in(words.back()) || time_unit_in({words.back()}))) {
    unit = words.back();
    words.pop_back();
  }
  std::string name;
  for (const std::string& word : words) name += word == "in" ? "" : word;
  const bool is_rate = is_among(name,
                                " samplerate samplingrate samplefrequency samplingfrequency "
                                "samplingfreq scanrate acquisitionrate rate fs abtastrate ");
  const bool is_interval =
      is_among(name,
               " sampleinterval samplinginterval sampleperiod samplingperiod deltax deltat dt "
               "increment xincrement xincr tinc timestep timeincrement interval ");
  if (!is_rate && !is_interval) return std::nullopt;

  // A rate may group its thousands as the data would; an interval has none.
  const char first_mark =
      is_rate ? decimal : (rest.substr(0, rest.find('.')).find(',') == npos ? '.' : ',');
  std::optional<double> value;
  std::size_t size = std::min(rest.size(), longest_setting) + 1;
  while (!value && size > 1) {
    const std::string_view digits = trimmed(rest.substr(0, --size));
    value = number_in(digits, first_mark) ? number_in(digits, first_mark)
                                          : number_in(digits, first_mark == '.' ? ',' : '.');
  }
  if (!value || !(*value > 0) || std::isinf(*value)) return std::nullopt;
  std::string_view after = trimmed(rest.substr(size));
  after = trimmed(after.substr(0, std::min(after.find_first_of(",;\t\""), after.find("  "))));
  if (!after.empty()) unit = after;

  if (unit.empty()) return is_rate ? *value : 1 / *value;
  if (const auto hertz = hertz_in(unit)) {
    return is_rate ? std::optional(*value * *hertz) : std::nullopt;
  }
  const bool is_plain = unit.find_first_of("/0123456789") == npos;
  const auto period = is_plain ? time_unit_in(words_of(unit)) : std::nullopt;
  if (period && std::string_view(period->frequency) == "Hz") return 1 / (*value * period->size);
  return std::nullopt;
}

/// As "key: value unit" in one cell, or in the cells that follow the key.
std::optional<double> rate_beside(const Preview::Row& row, std::size_t column, char separator,
                                  char decimal) {
  const std::string_view cell = row.cells[column];
  const std::string_view onwards =
      std::string_view(row.text).substr(cell.data() - row.text.data(), 2 * longest_setting);
  // Blanks part the words of a key, and commas the digits of a value, so there the line counts.
  const std::size_t mark =
      (separator == ' ' ? onwards : cell.substr(0, onwards.size())).find_first_of(":=");
  if (mark != npos && (separator == ' ' || mark + 1 < cell.size())) {
    return rate_from(onwards.substr(0, mark), trimmed(onwards.substr(mark + 1)), decimal);
  }

  const std::string_view unit = cell_at(row.cells, column + 2);
  const bool has_unit =
      unit.size() < longest_setting && (hertz_in(unit) || time_unit_in({lower_case(unit)}));
  return rate_from(
      cell.substr(0, mark),
      std::string(cell_at(row.cells, column + 1)).append(" ").append(has_unit ? unit : ""),
      decimal);
}

}  // namespace

std::optional<double> rate_in_header(const Preview& preview, char decimal) {
  // Some oscilloscopes put their settings to the left of the first samples.
  constexpr std::size_t rows_beside_data = 40;
  constexpr std::size_t most_columns = 64;
  const std::size_t header_rows = preview.header().size();
  const std::span<const Preview::Row> rows(
      preview.header().data(), header_rows + std::min(preview.data().size(), rows_beside_data));
  for (std::size_t line = 0; line < rows.size(); ++line) {
    const Cells& cells = rows[line].cells;
    for (std::size_t i = 0;
         i < std::min(cells.size(), line < header_rows ? most_columns : preview.columns()[0]);
         ++i) {
      if (cells[i].empty()) continue;
      if (const auto rate = rate_beside(rows[line], i, preview.separator(), decimal)) return rate;
      // Or the value stands below its name.
      if (line + 1 >= header_rows) continue;
      if (const auto rate = rate_from(cells[i], cell_at(rows[line + 1].cells, i), decimal)) {
        return rate;
      }
    }
  }
  return std::nullopt;
}

}  // namespace cli
