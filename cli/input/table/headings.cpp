#include "cli/input/table/headings.hpp"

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

bool is_unit(std::string_view cell) {
  if (cell.empty() || cell == "-" || cell.starts_with('(') || cell.starts_with('[') ||
      cell.find_first_of("/^%") != npos) {
    return true;
  }
  const Words words = words_of(std::string(cell));
  return words.size() == 1 && is_among(words[0],
                                       " s sec second seconds ms us ns min h v mv volt volts a ma "
                                       "g pa n m mm c k hz db ppm sequence ");
}

/// A name's brackets hold other things too, such as "left".
bool is_known_unit(std::string_view text) {
  constexpr std::size_t longest = 16;
  const Words words = words_of(std::string(text));
  return text == "%" || (!words.empty() && text.size() <= longest &&
                         std::ranges::all_of(words, [](const std::string& word) {
                           constexpr std::string_view prefixed =
                               " v a w g m s n pa t hz bar psi nm ohm rad gal l ";
                           return is_among(word, prefixed) ||
                                  (std::string_view("pnumk").find(word[0]) != npos &&
                                   is_among(word.substr(1), prefixed)) ||
                                  is_among(word,
                                           " volt volts cm hpa in ips mil mils ft lbf sec min h "
                                           "deg c k db ppm rpm dps counts rms pk ");
                         }));
}

/// Enough to tell one kind of row from another, however wide the table.
std::span<const std::size_t> judged_columns(const Preview& preview) {
  return std::span(preview.columns()).first(std::min<std::size_t>(preview.columns().size(), 64));
}

/// A row with a word over each column of values; that over the first may be left out.
bool heads_columns(const Preview& preview, const Row& row) {
  const auto columns = judged_columns(preview);
  const std::string_view first = cell_at(row.cells, 0);
  return row.fits_columns && !first.ends_with('=') && !first.ends_with(':') &&
         std::all_of(columns.begin(), columns.end(), [&](std::size_t i) {
           const std::string_view cell = cell_at(row.cells, i);
           return content_of(cell) == Content::text ||
                  (cell.empty() && i == 0 && columns.size() > 1);
         });
}

bool gives_units(const Preview& preview, const Row& row) {
  return std::all_of(judged_columns(preview).begin(), judged_columns(preview).end(),
                     [&](std::size_t i) { return is_unit(cell_at(row.cells, i)); });
}

/// The last row that tells the columns apart by more than their units, or else the last of all.
const Row* row_of_names(const Preview& preview) {
  const Row* last = nullptr;
  for (auto row = preview.header().rbegin(); row != preview.header().rend(); ++row) {
    if (!heads_columns(preview, *row)) continue;
    std::set<std::string_view> names;
    for (const std::size_t i : judged_columns(preview)) names.insert(cell_at(row->cells, i));
    if (names.size() == judged_columns(preview).size() && !gives_units(preview, *row)) return &*row;
    if (last == nullptr) last = &*row;
  }
  const bool ends_in_names = !preview.header().empty() && preview.header().back().fits_columns;
  return last == nullptr && ends_in_names ? &preview.header().back() : last;
}

/// The first brackets that name one, or else the words.
void read_unit(const std::string& cell, Heading& heading) {
  for (std::size_t open = 0; (open = cell.find_first_of("([", open)) != npos; ++open) {
    const std::string inside = cell.substr(open, cell.find_first_of(")]", open) - open);
    const Words words = words_of(inside);
    const auto unit = time_unit_in(words);
    heading.has_factor = unit &&
                         inside.find_first_of("0123456789") < inside.find_first_of("mnpsuh") &&
                         words.size() <= 2;
    if (unit) {
      heading.unit = unit;
      return;
    }
  }
  if (const auto unit = time_unit_in(words_of(cell))) heading.unit = unit;
}

}  // namespace

bool is_among(const std::string& word, std::string_view list) {
  return list.find(' ' + word + ' ') != npos;
}

Words words_of(std::string text) {
  for (const std::string_view micro : {"\u00b5", "\u03bc", "\xb5"}) {
    for (std::size_t at = 0; (at = text.find(micro, at)) != npos;) {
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
      {{" s sec secs second seconds sekunden ", {1, "Hz"}},
       {" ms msec msecs millis millisecond milliseconds millisekunden ", {1e-3, "Hz"}},
       {" us usec usecs micros microsecond microseconds ", {1e-6, "Hz"}},
       {" ns nsec nanos nanosecond nanoseconds ", {1e-9, "Hz"}},
       {" ps picosecond picoseconds ", {1e-12, "Hz"}},
       {" min mins minute minutes ", {60, "Hz"}},
       {" h hr hrs hour hours ", {3600, "Hz"}},
       {" d day days ", {1, "per day"}},
       {" week weeks ", {7 / 365.25, "per year"}},
       {" month months ", {1.0 / 12, "per year"}},
       {" quarter quarters ", {0.25, "per year"}},
       {" yr yrs year years jahr ", {1, "per year"}}}};
  for (const std::string& word : words) {
    for (const auto& [names, unit] : units) {
      if (is_among(word, names)) return unit;
    }
  }
  return std::nullopt;
}

std::string name_of(const Preview& preview, std::size_t column) {
  const Row* const names = row_of_names(preview);
  const std::string_view cell = names != nullptr ? cell_at(names->cells, column) : "";
  std::string name;
  for (std::size_t i = 0; i < cell.size(); i += cell.substr(i).starts_with("\"\"") ? 2 : 1) {
    name += cell[i];
  }
  return name;
}

std::string unit_of(const Preview& preview, std::size_t column) {
  for (const Row& row : preview.header()) {
    const std::string key = lower_case(cell_at(row.cells, 0));
    if (column > 0 && row.fits_columns && is_among(key, " y_unit_label unit units ") &&
        &row != row_of_names(preview)) {
      return std::string(cell_at(row.cells, column));
    }
  }
  const Row* const names = row_of_names(preview);
  for (const Row* row = names; row != nullptr && row != preview.data().data(); ++row) {
    std::string_view cell = row->fits_columns ? cell_at(row->cells, column) : "";
    const std::size_t open = cell.find_last_of("([");
    // "V(a)" is a circuit simulator's name for a node's voltage.
    if (open == npos ? row == names : open == 1) continue;
    if (open != npos) {
      cell = trimmed(cell.substr(open + 1, cell.find_first_of(")]", open) - open - 1));
    }
    if (is_known_unit(cell)) return std::string(cell);
  }
  return {};
}

std::vector<std::size_t> columns_called(const Preview& preview, const std::string& name) {
  const Row* const names = row_of_names(preview);
  std::string quoted;
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  const std::string lower = lower_case(name);
  for (const int care : {0, 1, 2}) {
    std::set<std::size_t> found;
    for (const Row& row : preview.header()) {
      for (std::size_t i = 0;
           i < row.cells.size() && row.fits_columns && (care > 0 || &row == names); ++i) {
        const std::string_view cell = row.cells[i];
        const std::string_view bare = trimmed(cell.substr(0, cell.find_first_of("([")));
        if (care < 2 ? cell == name || cell == quoted
                     : lower_case(cell) == lower || lower_case(bare) == lower) {
          found.insert(i);
        }
      }
    }
    if (!found.empty()) return {found.begin(), found.end()};
  }
  return {};
}

Heading heading_of(const Preview& preview, std::size_t column) {
  constexpr std::ptrdiff_t most_rows = 3;  // of name, unit and whatever a logger adds
  constexpr std::size_t longest = 200;
  const Row* const names = row_of_names(preview);
  if (names == nullptr) return {};
  const Row* const end = preview.header().data() + preview.header().size();
  Heading heading;
  for (const Row* row = end - names <= most_rows ? names : end - 1; row != end; ++row) {
    const std::string cell(row->fits_columns ? cell_at(row->cells, column).substr(0, longest) : "");
    const Words words = words_of(cell);
    const bool is_compound = cell.find_first_of("/^") != npos &&
                             !std::any_of(words.begin(), words.end(), [](const std::string& word) {
                               return is_among(word, " time t date zeit ");
                             });
    if (!is_compound) read_unit(cell, heading);
    heading.counts_minutes = heading.counts_minutes || (lower_case(cell).find("m:ss") != npos &&
                                                        lower_case(cell).find("h:m") == npos);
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
    if (!heading.is_named && words.size() == 1 && is_among(words[0], " year month day hour ")) {
      heading.calendar_part = words[0];
    }
    heading.is_named = heading.is_named || (!cell.empty() && !is_number(cell));
  }
  return heading;
}

}  // namespace cli
