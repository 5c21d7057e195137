#include "cli/input/table/headings.hpp"

#include <set>

namespace cli {
namespace {

using Row = Layout::Row;

constexpr std::size_t longest_heading = 200;

/// The last row that tells the columns apart by more than their units, or else the last of all.
const Row* row_of_names(const Layout& layout) {
  const auto judged =
      std::span(layout.columns).first(std::min<std::size_t>(layout.columns.size(), 64));
  const Row* last = nullptr;
  for (auto row = layout.header().rbegin(); row != layout.header().rend(); ++row) {
    std::set<std::string_view> names;
    bool has_words = row->fits_columns && !matches(cell_at(row->cells, 0), "[:=]$");
    bool has_units = true;
    for (auto i = judged.begin(); i != judged.end() && has_words; ++i) {
      const std::string_view cell = *names.insert(cell_at(row->cells, *i)).first;
      has_words =
          content_of(cell) == Content::text || (cell.empty() && *i == 0 && judged.size() > 1);
      has_units =
          has_units &&
          (matches(cell, "^(-?$|[[(])|[/^%]") ||
           matches(
               words_of(cell),
               "^ (s|sec|seconds?|[mun]s|min|h|m?[vam]|volts?|[gnck]|pa|hz|db|ppm|sequence) $"));
    }
    if (has_words && !has_units && names.size() == judged.size()) return &*row;
    if (has_words && last == nullptr) last = &*row;
  }
  const bool ends_in_names = !layout.header().empty() && layout.header().back().fits_columns;
  return last == nullptr && ends_in_names ? &layout.header().back() : last;
}

/// A unit counts where it stands in brackets of its own, or among words that are understood.
void read_unit(const std::string& cell, Heading& heading) {
  const auto since = search(cell, R"(^(.*[a-z])[ _]+(since|from|after|seit)\b.*[0-9])");
  const std::string whole = since.empty() ? cell : since[1];  // without the date of its origin
  if (matches(
          whole,
          R"((^|[^a-z])([x*/]|×) ?(1e|[0-9][0-9.^])|[0-9]{2} ?[x*]|[[(][0-9][^])a-z]*(e-?[0-9]+ *)?[^]),]?[a-z]+[])])"
          R"(|[0-9][mun]?s(ec)?\b|half|tenth|hundred|thousand|centi|deci[ _-]?s|kilos|tick|\b[cdk]s\b)"
          "|[\xe6\xa6\x8a]s\\b") &&
      !matches(whole, R"([[(]1 ?[a-z]+[])])")) {
    heading.has_factor = true;
    return;
  }
  std::vector<std::string> phrases;
  for (auto found = search(cell, R"([[(]([^])]*)(.*))"); !found.empty();) {
    phrases.push_back(found[1]);
    found = search(found[2], R"([[(]([^])]*)(.*))");
  }
  phrases.push_back(cell);
  for (const std::string& phrase : phrases) {
    const std::string words = words_of(phrase);
    for (std::size_t start = 1, end = 0; (end = words.find(' ', start)) != npos; start = end + 1) {
      const std::string word = words.substr(start, end - start);
      const std::string before = words.substr(0, start);
      const auto unit = time_unit_called(word);
      if (!unit || matches(before, " (of|per|the) $")) continue;
      const std::string fillers =
          "((in|rel|relative|abs|absolute|utc|unix|epoch|elapsed|total|decimal) )*";
      const bool is_understood =
          matches(before, "^ (.*(time|stamp|zeit|date) ((since|from|of) .*)?|[tx] |ts )?" +
                              fillers + '$') &&
          matches(words.substr(end), "^ " + fillers + "((since|from|after|of|seit) .*)?$") &&
          !matches(phrase, "^ *1?/") && (phrase != heading.name || !matches(phrase, "^[hd]$"));
      // "h (mm)", "min level" and "m/s" are no times; "offset_us" probably is.
      const bool is_likely = phrase.find_first_of("/^") == npos &&
                             (end + 1 == words.size() || (word.size() > 1 && word != "min"));
      if (!is_understood && !is_likely) continue;
      heading.unit = unit;
      heading.is_unit_guessed = !is_understood;
      return;
    }
  }
}

}  // namespace

std::string words_of(std::string_view phrase) {
  std::string text(phrase.substr(0, longest_heading));
  for (const char* const micro : {"\u00b5", "\u03bc", "\xb5"}) replace_all(text, micro, "u");
  std::string words = " ";
  const auto is = [&](int (*kind)(int), std::size_t i) {
    return kind(static_cast<unsigned char>(text[i])) != 0;
  };
  for (std::size_t i = 0; i <= text.size(); ++i) {
    const bool is_hump =
        i >= 2 && is(std::isupper, i) && is(std::islower, i - 1) && is(std::isalpha, i - 2);
    if ((is_hump || !is(std::isalpha, i)) && words.back() != ' ') words += ' ';
    if (is(std::isalpha, i)) words += text[i];
  }
  words = lower_case(words);
  for (const std::string prefix : {" milli", " micro", " nano", " pico", " m", " u", " n"}) {
    replace_all(words, prefix + " sec", prefix + "sec");
  }
  return words;
}

std::optional<TimeUnit> time_unit_called(const std::string& word) {
  constexpr std::array<std::pair<const char*, TimeUnit>, 12> units{
      {{"s|sec|second|sekunden?", {1, "Hz"}},
       {"ms|msec|msecond|milli(s|sec|second|sekunden?)", {1e-3, "Hz"}},
       {"us|usec|usecond|mi[ck]ro(s|sec|second|sekunden?)", {1e-6, "Hz"}},
       {"ns|nsec|nano(s|sec|second)", {1e-9, "Hz"}},
       {"ps|picosecond", {1e-12, "Hz"}},
       {"min|minuten?", {60, "Hz"}},
       {"h|hr|hour|stunden", {3600, "Hz"}},
       {"d|day", {1, "per day"}},
       {"week", {7 / 365.25, "per year"}},
       {"month", {1.0 / 12, "per year"}},
       {"quarter", {0.25, "per year"}},
       {"yr|year|jahr", {1, "per year"}}}};
  for (const auto& [names, unit] : units) {
    if (matches(word, text("^(", names, word.size() > 2 ? ")s?$" : ")$"))) return unit;
  }
  return std::nullopt;
}

Heading::Heading(const Layout& layout, std::size_t column) {
  constexpr std::ptrdiff_t most_rows = 3;  // of name, unit and whatever a logger adds
  const Row* const end = layout.data().data();
  const Row* row = row_of_names(layout);
  if (row != nullptr) name = cell_at(row->cells, column).substr(0, longest_heading);
  replace_all(name, "\"\"", "\"");
  for (row = row == nullptr ? end : (end - row <= most_rows ? row : end - 1); row != end; ++row) {
    const std::string cell(
        row->fits_columns ? cell_at(row->cells, column).substr(0, longest_heading) : "");
    words += words_of(cell);
    is_named = is_named || (!cell.empty() && !is_number(cell));
    read_unit(cell, *this);
  }
  for (const auto& [i, own] : layout.cell_units) {
    if (i == column) read_unit('(' + own + ')', *this);
  }
}

std::string unit_of(const Layout& layout, std::size_t column) {
  for (const auto& [i, own] : layout.cell_units) {
    if (i == column) return own;
  }
  const Row* const names = row_of_names(layout);
  for (const Row& row : layout.header()) {
    if (column > 0 && row.fits_columns && &row != names &&
        matches(row.cells[0], "^(y_unit_label|units?)$")) {
      return std::string(cell_at(row.cells, column));
    }
  }
  for (const Row* row = names; row != nullptr && row != layout.data().data(); ++row) {
    const std::string_view cell = row->fits_columns ? cell_at(row->cells, column) : "";
    // "V(a)" is a circuit simulator's name for a node's voltage.
    const auto inside =
        search(cell.substr(0, longest_heading), R"(^(..+)?[[(] *([^])[(]*)[^[(]*$)");
    std::string unit(trimmed(!inside.empty() ? inside[2] : (row != names ? cell : "")));
    if (unit == "%" ||
        (unit.size() <= 16 && matches(words_of(unit),
                                      "^ "
                                      "(([pnumk]?([vawgmsntl]|pa|hz|bar|psi|nm|ohm|rad|gal)|volts?|"
                                      "cm|hpa|in|ips|mils?|ft|lbf|"
                                      "sec|min|[hck]|deg|db|ppm|rpm|dps|counts|rms|pk) )+$"))) {
      return unit;
    }
  }
  return {};
}

std::vector<std::size_t> columns_called(const Layout& layout, const std::string& name) {
  const Row* const names = row_of_names(layout);
  std::string quoted = name;
  replace_all(quoted, "\"", "\"\"");
  std::set<std::size_t> found;
  for (int care = 0; care < 3 && found.empty(); ++care) {
    for (const Row& row : layout.header()) {
      for (std::size_t i = 0;
           i < row.cells.size() && row.fits_columns && (care > 0 || &row == names); ++i) {
        const std::string cell = care < 2 ? std::string(row.cells[i]) : lower_case(row.cells[i]);
        if (care < 2 ? cell == name || cell == quoted
                     : cell == lower_case(name) ||
                           trimmed(cell.substr(0, cell.find_first_of("(["))) == lower_case(name)) {
          found.insert(i);
        }
      }
    }
  }
  return {found.begin(), found.end()};
}

std::string list_of(const Layout& layout, const std::vector<std::size_t>& columns) {
  const Row* const names = row_of_names(layout);
  std::vector<std::string> items;
  for (const std::size_t i : columns) {
    const std::string_view name = names != nullptr ? cell_at(names->cells, i) : "";
    items.push_back(text(i + 1, name.empty() ? "" : ' ' + excerpt(name)));
  }
  return listed(items);
}

}  // namespace cli
