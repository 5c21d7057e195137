#include "cli/input/table/layout.hpp"

#include <set>

namespace cli {
namespace {

bool is_value(std::string_view cell) { return is_number(cell) || stamp_in(cell); }

bool holds_decimal(std::string_view cell) {
  return matches(cell.substr(0, 40), "^\xef\xbc|^[^0-9]*[0-9]+[.,][0-9]");  // or a full-width digit
}

std::string_view uncommented(const Layout::Row& row) {
  const std::size_t start = row.is_comment ? row.text.find_first_not_of("#%/ \t") : 0;
  return std::string_view(row.text).substr(std::min(start, row.text.size()));
}

}  // namespace

Layout::Layout(const InputFile& file, const SignalRequest& request, SignalInfo& info) {
  constexpr std::size_t most_rows = 2000, most_bytes = 2 << 20;
  LineReader lines(file, request.encoding);
  char named = request.separator;
  for (std::size_t bytes = 0; rows_.size() < most_rows && bytes < most_bytes && lines.next();) {
    const std::string_view text = lines.text();
    const bool is_empty = text.find_first_not_of(" \t,;|\"") == npos && text != "\"\"";
    if (is_empty || std::cmp_less_equal(lines.number(), request.skip.value_or(0))) continue;
    if (const std::size_t at = text.find("sep="); rows_.empty() && at < 2 && text.size() > at + 4) {
      if (named == '\0') named = text[at + 4];
      continue;
    }
    rows_.push_back({lines.number(), std::string(text), is_comment(text)});
    for (auto* end : {"\r\n", "\n", "\r"}) replace_all(rows_.back().text, end, " ");
    bytes += text.size();
  }
  separator = named != '\0' ? named : find_separator();
  find_columns();
  const auto is_quoted = [](const Row& row) { return row.text.find('"') != npos; };
  if (named == '\0' && separator == ',' && contents.size() <= 2 && request.decimal != '.' &&
      std::ranges::none_of(data(), is_quoted) &&
      (request.decimal == ',' || has_lone_decimal_commas())) {
    separator = ';';
    find_columns();
  }
  const std::uint64_t first = data()[0].line;
  std::erase_if(rows_, [&](const Row& row) { return row.is_comment && row.line > first; });
  for (Row& row : rows_) split_row(uncommented(row), row.cells);  // since they have moved
  if (!request.skip) pass_over_numbered_heading(info);
  align_header();
  find_names();
  request.show("skipped", counted(data()[0].line - 1, "line"));
  request.show("first row", listed({data()[0].cells.begin(), data()[0].cells.end()}, true));
  request.show("separator", separator == '\t' ? "tab" : excerpt({&separator, 1}));
  request.show("columns", list(columns));
}

Series Layout::series(std::size_t column) const {
  const char mark = settled_mark(column) == ',' ? ',' : '.';
  Series found;
  for (const Row& row : data()) {
    const double value = number_in(cell_at(row.cells, column), mark);
    if (!std::isnan(value)) found.values.push_back(value);
  }
  return found;
}

std::string Layout::name_of(std::size_t column) const {
  std::string name(names != nullptr ? cell_at(names->cells, column) : "");
  replace_all(name, "\"\"", "\"");
  return name;
}

std::string Layout::list(const std::vector<std::size_t>& some) const {
  Notes items;
  for (const std::size_t i : some) {
    items.push_back(text(i + 1, name_of(i).empty() ? "" : ' ' + excerpt(name_of(i))));
  }
  return listed(items);
}

bool Layout::is_comment(std::string_view line) const {
  line = trimmed(line);
  if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("//")) return false;
  // A spreadsheet shows a number that is too wide for its cell as hashes.
  const bool is_rule = columns.size() != 1 && line.find_first_not_of('#') == npos;
  return is_rule || !is_missing(line.substr(0, line.find_first_of(",;\t")));
}

void Layout::split_row(std::string_view line, Cells& cells) const {
  split(line, separator, cells);
  for (const auto& [column, unit] : cell_units) {
    const std::string_view cell = cell_at(cells, column);
    const bool is_singular = unit.size() > 2 && unit == text(cell.substr(cell.find(' ') + 1), "s");
    const auto bare = trimmed(cell.substr(0, cell.size() - unit.size()));
    if ((is_singular || cell.ends_with(unit)) && is_number(bare)) cells[column] = bare;
  }
}

/// They are data, whatever the header holds, and outnumber any footer.
std::vector<const Layout::Row*> Layout::last_rows() const {
  std::vector<const Row*> rows;
  for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) {
    if (!row->is_comment) rows.push_back(&*row);
  }
  rows.resize(std::min((rows.size() + 1) / 2, 200UL));
  return rows;
}

/// Tabs, semicolons and bars are never part of a number; commas and blanks may be.
char Layout::find_separator() const {
  const std::vector<const Row*> rows = last_rows();
  Cells cells;
  const auto values = [&](const std::string& text, char between) {
    split(text, between, cells);
    return std::ranges::count_if(cells, is_value);
  };
  const auto separates = [&](const std::string& text, char mark) {
    if (mark != ' ') {
      return values(text, mark) > 0 && (cells.size() > 1 || text.ends_with(mark)) &&
             (mark != '\t' || text.find(",\t") == npos);
    }
    const bool commas_do = values(text, ',') == std::ssize(cells);
    const bool blanks_do = values(text, ' ') == std::ssize(cells);
    // "1 234" could be one number, but seldom is without quotes.
    return (blanks_do && !commas_do) ||
           (text.find(',') == npos && cells.size() > 1 && is_value(cells[0]));
  };
  for (const char mark : {';', '|', '\t', ' '}) {
    const auto votes = [&](const Row* row) { return separates(row->text, mark); };
    if (2 * std::ranges::count_if(rows, votes) > std::ssize(rows)) return mark;
  }
  return ',';
}

void Layout::find_columns() {
  const std::vector<const Row*> voters = last_rows();
  cell_units.clear();
  for (Row& row : rows_) split_row(uncommented(row), row.cells);
  const Cells middle = voters.empty() ? Cells() : voters.back()->cells;
  for (std::size_t i = 0; i < std::min<std::size_t>(middle.size(), 64); ++i) {
    const auto unit = search(middle[i], "^[-+]?[0-9][-+0-9.,e ]{0,30}([^-+0-9.,:_ ]{1,7}[23]?)$");
    const auto has_unit = [&](auto* row) { return cell_at(row->cells, i).ends_with(unit[1]); };
    if (unit.empty() || is_value(middle[i])) continue;
    if (2 * std::ranges::count_if(voters, has_unit) > std::ssize(voters)) cell_units[i] = unit[1];
  }
  for (Row& row : rows_) split_row(uncommented(row), row.cells);

  std::vector<std::array<std::uint32_t, 4>> votes;
  const auto vote = [&](const Cells& cells) {
    votes.resize(std::max(votes.size(), cells.size()));
    for (int i = 0; const auto cell : cells) ++votes[i++][static_cast<int>(content_of(cell))];
  };
  for (const Row* row : voters) vote(row->cells);
  // A column that ends before the others does is one all the same, if its rows run on into theirs.
  for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) {
    if (row->is_comment || row->cells.empty()) continue;
    if (!is_value(row->cells[0])) break;
    vote(row->cells);
  }
  contents.clear();
  columns.clear();
  for (const auto& [missing, numbers, stamps, texts] : votes) {
    const bool holds_values = numbers + stamps > 0 && numbers + stamps >= texts;
    if (holds_values) columns.push_back(contents.size());
    contents.push_back(holds_values ? (numbers >= stamps ? Content::number : Content::stamp)
                                    : (texts > 0 ? Content::text : Content::missing));
  }
  refuse_if(columns.empty(),
            "it has no column of numbers; --separator, --skip or --format may help");
  find_start();
}

/// Tells the header from the data, by what the columns mostly hold.
void Layout::find_start() {
  constexpr std::ptrdiff_t most_rows_above_names = 8;
  const bool is_lone = columns.size() == 1;
  const auto content = [&](const Row& row, auto i) { return content_of(cell_at(row.cells, i)); };
  const auto usual = [&](const Row& row) {
    return std::ranges::count_if(columns, [&](auto i) { return content(row, i) == contents[i]; });
  };
  const auto foreign = [&](const Row& row) {
    const auto is_filled = [&](auto i) { return !is_missing(cell_at(row.cells, i)); };
    return std::ranges::count_if(columns, is_filled) - usual(row);
  };
  const auto starts_as_data = [&](auto& row) {
    return content(row, columns[0]) == contents[columns[0]];
  };
  const auto may_be_data = [&](const Row& row) { return !row.is_comment && foreign(row) == 0; };
  auto first = std::ranges::find_if(rows_, [&](const Row& row) {
    for (std::size_t i = 0; i < columns[0]; ++i) {
      if (contents[i] == Content::missing && !cell_at(row.cells, i).empty()) return false;
    }
    return may_be_data(row) && starts_as_data(row) && (is_lone || usual(row) > 1);
  });
  if (first == rows_.end()) first = std::ranges::find_if(rows_, may_be_data);
  if (first == rows_.end()) refuse("it has no row of numbers alone");

  // A few rows of numbers above the names of several columns are settings.
  const auto near = first + std::min(most_rows_above_names, rows_.end() - first);
  const auto is_words = [&](const Row& row) { return foreign(row) == std::ssize(columns); };
  const auto words = std::find_if(rows_.begin(), near, is_words);
  if (!is_lone && words > first && words != near && rows_.end() - words > 2 * (words - first)) {
    first = words + 1;
  }
  // The first rows may lack values, or have faulty ones: to take them for a header would lose them.
  const auto leads_into_data = [&](const Row& row) {
    const bool is_title = is_lone ? usual(row) == 0 && matches(row.text, "[a-z].*[:=]|[a-z] .* .* ")
                                  : row.text.find(separator) == npos;
    if (row.is_comment || is_title || matches(row.text, "^[,;|\"\t ]*-[-,;|\"\t ]*$")) return false;
    const bool is_filled = usual(row) > 0 || !cell_at(row.cells, columns[0]).empty();
    if (may_be_data(row)) return is_filled || std::ranges::all_of(row.cells, is_missing);
    if (!is_lone && starts_as_data(row)) return true;
    return words < first - 1 && usual(row) + 1 == std::ssize(columns) &&
           holds_decimal(cell_at(row.cells, columns[0]));
  };
  while (first != rows_.begin() && leads_into_data(first[-1])) --first;
  start_ = first - rows_.begin();
}

/// pandas heads unnamed columns with their numbers, and some programs a series with its length.
void Layout::pass_over_numbered_heading(SignalInfo& info) {
  if (start_ > 0 || rows_.size() < 3) return;
  const Cells& first = rows_[0].cells;
  std::size_t count = cell_at(first, 0).empty() ? 1 : 0;
  const bool has_index = count == 1;
  while (count < first.size() && first[count] == text(count - (has_index ? 1 : 0))) ++count;
  // "0,1" alone is likelier to be a sample.
  bool is_heading =
      count == first.size() && count > 1 &&
      (has_index || (std::ranges::any_of(rows_[1].cells, holds_decimal) &&
                     (count > 2 || number_in(rows_[1].cells[0], '.') == 0 || !series(0).rises())));
  const auto any_later = [&](const char* pattern) {
    const auto fits = [&](const Row& row) { return matches(row.text, pattern); };
    return std::ranges::any_of(data().subspan(1), fits);
  };
  const std::vector<double> x = series(0).values;
  if (contents.size() == 1 && x.size() > 8 && matches(cell_at(first, 0), "^(0|[1-9][0-9]+)$")) {
    // A whole number is no sample if it lies far off, or if Python would have written "0.0".
    const auto [low, high] = std::minmax_element(x.begin() + 1, x.end());
    const bool is_far = std::abs(2 * x[0] - *low - *high) > 4 * (*high - *low);
    const bool is_odd = !any_later("^[-+ ]*[0-9]+[,; ]*$");
    const bool jumps = std::abs(x[0] - 3 * x[1] + 3 * x[2] - x[3]) > std::abs(x[1] - x[0]) / 2;
    is_heading = is_far && (is_odd || x[0] == 0);
    if (is_odd && jumps && any_later("[.,][0-9]*(0|[1-9][0-9]{15})$")) is_heading = true;
    info.note_if(is_odd && !is_heading, "line 1 is taken for a sample; --skip 1 passes over it");
  }
  info.note_if(is_heading, excerpt(rows_[0].text), " is taken for a heading; --skip 0 keeps it");
  start_ = is_heading ? 1 : 0;
}

/// A name that stood over the wrong column would choose the wrong signal.
void Layout::align_header() {
  width = contents.size();
  for (Row& row : std::span(rows_).first(start_)) {
    for (const char other : {'\t', ',', ';', '\0'}) {
      if (separator != ' ' || row.cells.size() == width || matches(row.text, "[:=]")) break;
      Cells cells;
      if (other != '\0') split(uncommented(row), other, cells);
      for (auto rest = trimmed(uncommented(row)); other == '\0' && !rest.empty();) {
        rest = trimmed(rest.substr(cells.emplace_back(rest.substr(0, rest.find("  "))).size()));
      }
      if (cells.size() == width) row.cells = cells;
    }
    // R gives its quoted row names no heading.
    const bool is_last = &row == &header().back();
    if (is_last && row.cells.size() + 1 == width && row.text.starts_with('"') &&
        data().back().text.starts_with('"') && !data().back().text.ends_with('"')) {
      row.cells.emplace(row.cells.begin());
    }
    const std::size_t count = row.cells.size();
    row.fits_columns = separator == ' ' ? count == width : count > columns.back();
    if (is_last && row.fits_columns) width = std::max(width, count);
  }
}

/// The last row that tells the columns apart by more than their units, or else the last of all.
void Layout::find_names() {
  constexpr const char* unit =
      "^([-_ ]*|[[(].*|.*[/^%].*|(s|sec|seconds?|(m|u|n|µ)s|min|h|m?[vam]|"
      "volts?|(°|)[gnck]|pa|hz|db|ppm|sequence))$";
  const auto judged = std::span(columns).first(std::min<std::size_t>(columns.size(), 64));
  for (auto row = header().rbegin(); row != header().rend(); ++row) {
    std::set<std::string_view> cells;
    const auto is_name = [&](std::size_t i) {
      const std::string_view cell = *cells.insert(cell_at(row->cells, i)).first;
      return content_of(cell) == Content::text || (cell.empty() && i == 0 && judged.size() > 1);
    };
    if (!row->fits_columns || matches(row->cells[0], "[:=]$")) continue;
    if (!std::ranges::all_of(judged, is_name)) continue;
    const auto is_unit = [&](std::string_view cell) { return matches(cell, unit); };
    const bool is_telling = cells.size() == judged.size() && !std::ranges::all_of(cells, is_unit);
    if (is_telling || names == nullptr) names = &*row;
    if (is_telling) return;
  }
  if (names == nullptr && start_ > 0 && header().back().fits_columns) names = &header().back();
}

/// "1,5" under one name, unless the first numbers step as evenly as times do.
bool Layout::has_lone_decimal_commas() const {
  if (contents.size() != 2 || header().empty() || header().back().cells.size() != 1) return false;
  const auto is_two = [](const Row& row) {
    return !row.is_comment && is_number(cell_at(row.cells, 0)) &&
           std::isnan(number_in(trimmed(row.text), ','));
  };
  return std::ranges::none_of(data(), is_two) && !series(0).is_even(1);
}

}  // namespace cli
