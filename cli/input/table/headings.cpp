#include "cli/input/table/headings.hpp"

#include <set>

namespace cli {
namespace {

using Row = Layout::Row;

constexpr std::size_t longest_heading = 200;

/// What may stand beside a unit without changing it, and what says where its time starts.
const std::string filler = "((in|rel|relative|abs|absolute|utc|unix|epoch|elapsed|decimal) )*";
const std::string since = "((since|from|after|of|seit) [^)]*)?";
const std::string factor =
    R"(([])s] ?|[[(])([x*/]|×) ?(1e|[0-9][0-9.^])|[[(]ticks?\b|\b[cdk]s\b|(æ|Ê)s\b|)"  // s x10
    R"(((^|[^a-z0-9.])([0-9][-0-9.,/e^⁻³⁶]+[ _]*|[2-9] ?)|)"                           // 100 ms
    R"((half|tenths?|hundred[a-z]*|thousand[a-z]*|centi|deci|kilo)[ _-]*(of )?(a )?))"
    R"((([munp]|µ|milli|micro|nano)?s(ec(ond)?s?)?|min(ute)?s?|h|hours?|days?)\b)";

/// A unit counts where all the words around it are understood, best in brackets. Elsewhere it is a
/// guess ("offset_us"), or none at all ("h (mm)", "min level", "m/s").
void read_unit(const std::string& cell, Heading& heading) {
  if (matches(cell.substr(0, lower_case(cell).find("since")), factor)) heading.has_factor = true;
  const std::string words = words_of(cell, "()/^");
  int best = 0;
  for (std::size_t at = 1, end = 0; (end = words.find(' ', at)) != npos; at = end + 1) {
    const std::string word = words.substr(at, end - at);
    const auto unit = time_unit_called(word);
    const std::string marked = words.substr(0, at) + '@' + words.substr(end);
    if (!unit || heading.has_factor || matches(marked, " (of|per|the) @")) continue;
    const std::string middle = text(filler, "@ ", filler, since);
    const std::string name = "^ ((.*(time|stamp|zeit|date)|t|x|ts) " + since + "(/ )?)?";
    const bool is_vague = word.size() == 1 || word == "min";
    int trust = matches(marked, "[/^]") || (is_vague && !matches(marked, "@ [) ]*$")) ? 0 : 1;
    if (matches(marked, "(time|zeit) [^(]*@")) trust = 1;
    if (matches(marked, text(name, middle, "(\\( ", filler, "\\) )?$"))) trust = 2;
    if (cell == heading.name && matches(cell, "^[hd]$")) trust = 1;
    if (matches(marked, "\\( " + middle + "\\)")) trust = 3;
    if (trust <= best) continue;
    best = trust;
    heading.unit = unit;
    heading.is_unit_guessed = trust == 1;
  }
}

}  // namespace

std::string words_of(std::string_view phrase, std::string_view kept) {
  std::string text(phrase.substr(0, longest_heading));
  for (const char* const micro : {"\u00b5", "\u03bc", "\xb5"}) replace_all(text, micro, "u");
  std::ranges::replace(text, '[', '(');
  std::ranges::replace(text, ']', ')');
  std::string words = " ";
  for (const char c : text + ' ') {
    const bool is_letter = std::isalpha(c & 0xff) != 0;
    const bool is_hump = c >= 'A' && c <= 'Z' && words.back() >= 'a' && words.end()[-2] != ' ';
    if ((is_hump || !is_letter) && words.back() != ' ') words += ' ';
    if (is_letter) words += c;
    if (kept.find(c) != npos) words += {c, ' '};
  }
  words = lower_case(words);
  for (const std::string prefix : {" milli", " micro", " nano", " pico", " m", " u", " n"}) {
    replace_all(words, prefix + " sec", prefix + "sec");
  }
  return words;
}

std::optional<TimeUnit> time_unit_called(const std::string& word) {
  // clang-format off
  static const std::vector<std::pair<const char*, TimeUnit>> units{
      {"ps|picosecond", {1e-12}}, {"us|micros|(u|mi[ck]ro)se(c|g|cond|kunden?)", {1e-6}},
      {"ns|nanos|n(ano)?sec(ond)?", {1e-9}}, {"ms|millis|m(illi)?se(c|g|cond|kunden?)", {1e-3}},
      {"s|se[cg]|second|sekunden?", {1}}, {"min|minuten?", {60}}, {"h|hr|hour|stunden", {3600}},
      {"d|day", {day, day}}, {"week", {7 * day, year}}, {"month", {year / 12, year}},
      {"quarter", {year / 4, year}}, {"yr|year|jahr", {year, year}}};  // clang-format on
  for (const auto& [names, unit] : units) {
    if (matches(word, text("^(", names, word.size() > 2 ? ")s?$" : ")$"))) return unit;
  }
  return std::nullopt;
}

Heading::Heading(const Layout& layout, std::size_t column) {
  constexpr std::ptrdiff_t most_rows = 3;  // of name, unit and whatever a logger adds
  const Row* const end = layout.data().data();
  const Row* row = layout.names != nullptr ? layout.names : end;
  name = layout.name_of(column).substr(0, longest_heading);
  for (row = end - row <= most_rows ? row : end - 1; row != end; ++row) {
    if (!row->fits_columns) continue;
    const std::string cell(cell_at(row->cells, column).substr(0, longest_heading));
    words += words_of(cell);
    is_named = is_named || (!cell.empty() && !is_number(cell));
    read_unit(cell, *this);
  }
  const auto own = layout.cell_units.find(column);
  if (own != layout.cell_units.end()) read_unit(text("(", own->second, ")"), *this);
}

std::string unit_of(const Layout& layout, std::size_t column) {
  constexpr const char* well_known =
      "^ (([pnumk]?([vawgmsntl]|pa|hz|bar|psi|nm|ohm|rad|gal)|volts?|cm|hpa|in|ips|mils?|ft|lbf|"
      "sec|min|[hck]|deg|db|ppm|rpm|dps|counts|rms|pk) )+$";
  std::string found = layout.cell_units.contains(column) ? layout.cell_units.at(column) : "";
  for (const Row& row : layout.header()) {
    if (!row.fits_columns || !found.empty()) continue;
    std::string cell(cell_at(row.cells, column).substr(0, longest_heading));
    const bool is_names = &row == layout.names;
    if (column > 0 && !is_names && matches(row.cells[0], "^(y_unit_label|units?)$")) return cell;
    // "V(a)" is a circuit simulator's name for a node's voltage.
    const auto inside = search(cell, R"(^(..+)?[[(]([^])[(]*)[^[(]*$)");
    if (layout.names == nullptr || &row < layout.names || (is_names && inside.empty())) continue;
    if (!inside.empty()) cell = trimmed(inside[2]);
    if (cell == "%" || (cell.size() <= 16 && matches(words_of(cell), well_known))) found = cell;
  }
  return found;
}

std::vector<std::size_t> columns_called(const Layout& layout, const std::string& name) {
  const std::string lower = lower_case(name);
  std::array<std::set<std::size_t>, 3> found;  // by how well they match
  for (const Row& row : layout.header()) {
    for (std::size_t i = 0; i < std::min(row.cells.size(), layout.width) && row.fits_columns; ++i) {
      const std::string cell = lower_case(row.cells[i]);
      const std::string bare(trimmed(cell.substr(0, cell.find_first_of("(["))));
      if (&row == layout.names && layout.name_of(i) == name) found[0].insert(i);
      if (row.cells[i] == name) found[1].insert(i);
      if (cell == lower || bare == lower) found[2].insert(i);
    }
  }
  const auto& best = found[!found[0].empty() ? 0 : (!found[1].empty() ? 1 : 2)];
  return {best.begin(), best.end()};
}

}  // namespace cli
