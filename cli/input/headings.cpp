#include "cli/input/headings.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <set>
#include <sstream>

#include "cli/wording.hpp"

namespace cli {
namespace {

using Row = Preview::Row;
using Words = std::vector<std::string>;

bool is_among(const std::string& word, std::string_view list) {
  return list.find(' ' + word + ' ') != std::string_view::npos;
}

/// Runs of letters, in lower case and with "u" for micro. "timeMs" is two.
Words words_of(std::string text) {
  for (const std::string_view micro : {"\u00b5", "\u03bc", "\xb5"}) {
    for (std::size_t at = 0; (at = text.find(micro, at)) != std::string::npos;) {
      text.replace(at, micro.size(), 1, 'u');
    }
  }
  const auto is_lower = [](char c) { return c >= 'a' && c <= 'z'; };
  const auto is_upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  std::string spaced;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (i >= 2 && is_upper(text[i]) && is_lower(text[i - 1]) &&
        (is_lower(text[i - 2]) || is_upper(text[i - 2]))) {
      spaced += ' ';
    }
    spaced += is_lower(text[i]) || is_upper(text[i]) ? text[i] : ' ';
  }
  std::istringstream stream(lower_case(spaced));
  return {std::istream_iterator<std::string>(stream), {}};
}

std::optional<TimeUnit> time_unit_in(const Words& words) {
  constexpr std::array<std::pair<std::string_view, TimeUnit>, 12> units{
      {{" s sec secs second seconds ", {1, "Hz"}},
       {" ms msec millis millisecond milliseconds ", {1e-3, "Hz"}},
       {" us usec micros microsecond microseconds ", {1e-6, "Hz"}},
       {" ns nsec nanos nanosecond nanoseconds ", {1e-9, "Hz"}},
       {" ps picosecond picoseconds ", {1e-12, "Hz"}},
       {" min mins minute minutes ", {60, "Hz"}},
       {" h hr hrs hour hours ", {3600, "Hz"}},
       {" d day days ", {1, "per day"}},
       {" week weeks ", {7 / 365.25, "per year"}},
       {" month months ", {1.0 / 12, "per year"}},
       {" quarter quarters ", {0.25, "per year"}},
       {" yr yrs year years jahr ", {1, "per year"}}}};
  std::optional<TimeUnit> found;
  for (const std::string& word : words) {
    for (const auto& [names, unit] : units) found = is_among(word, names) ? unit : found;
  }
  return found;
}

bool is_unit(std::string_view cell) {
  if (cell.empty() || cell == "-" || cell.starts_with('(') || cell.starts_with('[') ||
      cell.find_first_of("/^%") != std::string_view::npos) {
    return true;
  }
  const Words words = words_of(std::string(cell));
  return words.size() == 1 && is_among(words[0],
                                       " s sec second seconds ms us ns min h v mv volt volts a ma "
                                       "g pa n m mm c k hz db ppm sequence ");
}

/// A row with a word over each column of values; that over the first may be left out.
bool heads_columns(const Preview& preview, const Row& row) {
  const auto& columns = preview.columns();
  const std::string_view first = cell_at(row.cells, 0);
  return !first.ends_with('=') && !first.ends_with(':') &&
         std::all_of(columns.begin(), columns.end(), [&](std::size_t i) {
           const std::string_view cell = cell_at(row.cells, i);
           return content_of(cell) == Content::text ||
                  (cell.empty() && i == 0 && columns.size() > 1);
         });
}

bool gives_units(const Preview& preview, const Row& row) {
  return std::all_of(preview.columns().begin(), preview.columns().end(),
                     [&](std::size_t i) { return is_unit(cell_at(row.cells, i)); });
}

/// The last row that tells the columns apart by more than their units, or else the last of all.
const Row* row_of_names(const Preview& preview) {
  const Row* last = nullptr;
  for (auto row = preview.header().rbegin(); row != preview.header().rend(); ++row) {
    if (!heads_columns(preview, *row)) continue;
    std::set<std::string_view> names;
    for (const std::size_t i : preview.columns()) names.insert(cell_at(row->cells, i));
    if (names.size() == preview.columns().size() && !gives_units(preview, *row)) return &*row;
    if (last == nullptr) last = &*row;
  }
  return last != nullptr || preview.header().empty() || preview.header().back().cells.size() < 2
             ? last
             : &preview.header().back();
}

/// What a word such as "kHz" or "MSa" multiplies a rate by.
double rate_factor(const Words& words) {
  for (const std::string& word : words) {
    if (is_among(word, " khz ks ksa ksps ksamples k ")) return 1e3;
    if (is_among(word, " mhz ms msa msps msamples m ")) return 1e6;
    if (is_among(word, " ghz gs gsa gsps g ")) return 1e9;
  }
  return 1;
}

/// `rest` holds what may be the value and its unit.
std::optional<double> rate_from(std::string_view key, const std::string& rest, char decimal) {
  std::string name;
  Words units;
  for (const std::string& word : words_of(std::string(key))) {
    const bool is_of_unit = !name.empty() && (time_unit_in({word}) || rate_factor({word}) > 1 ||
                                              is_among(word, " hz sa sps in per samples "));
    is_of_unit ? units.push_back(word) : (void)(name += word);
  }
  const bool is_rate = is_among(name,
                                " samplerate samplingrate samplefrequency samplingfrequency "
                                "samplingfreq scanrate acquisitionrate rate fs abtastrate ");
  const bool is_interval =
      is_among(name,
               " sampleinterval samplinginterval sampleperiod samplingperiod deltax deltat dt "
               "increment xincrement xincr tinc timestep timeincrement interval ");
  if (!is_rate && !is_interval) return std::nullopt;

  for (std::size_t size = std::min<std::size_t>(rest.size(), 40); size > 0; --size) {
    const std::string_view digits = trimmed(std::string_view(rest).substr(0, size));
    // A rate of 48,000 is seldom 48, and nobody groups thousands in the interval.
    const bool groups = is_rate && decimal == '.' && number_in(digits, '.');
    const auto value = groups || digits.find(',') == std::string_view::npos
                           ? number_in(digits, '.')
                           : number_in(digits, ',');
    if (!value) continue;
    const Words after = words_of(rest.substr(size));
    if (!after.empty()) units.push_back(after.front());
    const TimeUnit unit = time_unit_in(units).value_or(TimeUnit{1, "Hz"});
    const double rate = is_rate ? *value * rate_factor(units) : 1 / (*value * unit.size);
    const bool is_in_hertz = is_rate || std::string_view(unit.frequency) == "Hz";
    return is_in_hertz && rate > 0 && std::isfinite(rate) ? std::optional(rate) : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

std::string name_of(const Preview& preview, std::size_t column) {
  const Row* const names = row_of_names(preview);
  std::string name(names != nullptr ? cell_at(names->cells, column) : "");
  for (std::size_t at = 0; (at = name.find("\"\"", at)) != std::string::npos;) name.erase(at++, 1);
  return name;
}

bool is_called(const Preview& preview, std::size_t column, const std::string& name, bool loosely) {
  return std::any_of(preview.header().begin(), preview.header().end(), [&](const Row& row) {
    const std::string_view cell = cell_at(row.cells, column);
    if (content_of(cell) != Content::text) return false;
    return loosely ? lower_case(cell) == lower_case(name) ||
                         lower_case(trimmed(cell.substr(0, cell.find_first_of("([")))) ==
                             lower_case(name)
                   : cell == name;
  });
}

Heading heading_of(const Preview& preview, std::size_t column) {
  constexpr std::ptrdiff_t most_rows = 3;  // of name, unit and whatever a logger adds
  const Row* const names = row_of_names(preview);
  if (names == nullptr) return {};
  const Row* const end = preview.header().data() + preview.header().size();
  Heading heading;
  for (const Row* row = end - names <= most_rows ? names : end - 1; row != end; ++row) {
    const std::string cell(cell_at(row->cells, column));
    const Words words = words_of(cell);
    const bool is_compound = cell.find_first_of("/^") != std::string::npos &&
                             !std::any_of(words.begin(), words.end(), [](const std::string& word) {
                               return is_among(word, " time t date zeit ");
                             });
    if (const auto unit = is_compound ? std::nullopt : time_unit_in(words)) heading.unit = unit;
    for (const std::string& word : words) {
      heading.is_time =
          heading.is_time || is_among(word, " time timestamp datetime date zeit datum elapsed ");
      heading.is_date = heading.is_date || is_among(word, " date datum datetime timestamp ");
      heading.may_be_time = heading.may_be_time || is_among(word, " t x ts epoch ");
      heading.is_counter =
          heading.is_counter ||
          is_among(word,
                   " index idx sample samples sequence n no nr i row record point id unnamed ");
    }
    if (!heading.is_named && words.size() == 1 && is_among(words[0], " year month day date ")) {
      heading.calendar_part = words[0];
    }
    heading.is_named = heading.is_named || !cell.empty();
  }
  return heading;
}

std::optional<double> rate_in_header(const Preview& preview, char decimal) {
  // Some oscilloscopes put their settings to the left of the first samples.
  constexpr std::size_t rows_beside_data = 40;
  const std::span<const Row> rows(
      preview.header().data(),
      preview.header().size() + std::min(preview.data().size(), rows_beside_data));
  for (const Row& row : rows) {
    const bool is_header = &row < preview.data().data();
    const std::string_view text = row.text;
    for (std::size_t i = 0;
         i < (is_header ? row.cells.size() : std::min(row.cells.size(), preview.columns()[0]));
         ++i) {
      const std::string_view cell = row.cells[i];
      if (cell.empty()) continue;
      // Blanks part the words of a key, so there the line is the cell.
      const std::string_view whole =
          preview.separator() == ' ' ? text.substr(cell.data() - text.data()) : cell;
      const std::size_t mark = whole.find_first_of(":=");
      std::string rest(mark != std::string_view::npos ? trimmed(whole.substr(mark + 1)) : "");
      const std::string_view next = cell_at(row.cells, i + 1);
      if (rest.empty()) {
        rest = std::string(next) + '|' +
               std::string(is_number(cell_at(row.cells, i + 2)) ? "" : cell_at(row.cells, i + 2));
      } else if (preview.separator() == ',' && !next.empty() && next.data() == cell.end() + 1 &&
                 next.front() >= '0' && next.front() <= '9') {
        rest = trimmed(text.substr(whole.data() + mark + 1 - text.data(), 60));
      }
      if (const auto rate = rate_from(whole.substr(0, mark), rest, decimal)) return rate;
      // Or the value stands below its name.
      if (&row + 1 >= preview.data().data()) continue;
      if (const auto rate = rate_from(cell, std::string(cell_at((&row + 1)->cells, i)), decimal)) {
        return rate;
      }
    }
  }
  return std::nullopt;
}

}  // namespace cli
