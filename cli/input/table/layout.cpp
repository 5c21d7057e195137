#include "cli/input/table/layout.hpp"

#include "cli/pattern.hpp"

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

Layout::Layout(LineReader& lines, const SignalRequest& request, Notes& notes) {
  constexpr std::size_t most_rows = 2000;
  constexpr std::size_t most_bytes = 2 << 20;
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
    bytes += text.size();
  }
  separator = named != '\0' ? named : find_separator();
  find_columns();
  const auto is_quoted = [](const Row& row) {
    return row.text[0] == '"' || row.text.back() == '"';
  };
  if (named == '\0' && separator == ',' && request.decimal != '.' &&
      std::ranges::none_of(data(), is_quoted) &&
      (request.decimal == ',' ? contents.size() <= 2 : has_lone_decimal_commas())) {
    separator = ';';
    find_columns();
  }
  const std::uint64_t first = data()[0].line;
  std::erase_if(rows_, [&](const Row& row) { return row.is_comment && row.line > first; });
  for (Row& row : rows_) split_row(uncommented(row), row.cells);  // since they have moved
  if (!request.skip) pass_over_numbered_heading(notes);
  align_header();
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
    const std::string_view bare = trimmed(cell.substr(0, cell.size() - unit.size()));
    if (cell.ends_with(unit) && is_number(bare)) cells[column] = bare;
  }
}

/// They are data, whatever the header holds, and outnumber any footer.
std::vector<const Layout::Row*> Layout::last_rows() const {
  constexpr std::size_t most = 200;
  std::vector<const Row*> rows;
  for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) {
    if (!row->is_comment) rows.push_back(&*row);
  }
  rows.resize(std::min((rows.size() + 1) / 2, most));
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
    const auto votes =
        std::ranges::count_if(rows, [&](auto* row) { return separates(row->text, mark); });
    if (2 * votes > std::ssize(rows)) return mark;
  }
  return ',';
}

void Layout::find_columns() {
  const std::vector<const Row*> voters = last_rows();
  cell_units.clear();
  for (Row& row : rows_) split_row(uncommented(row), row.cells);
  for (std::size_t i = 0;
       !voters.empty() && i < std::min<std::size_t>(voters.back()->cells.size(), 64); ++i) {
    const std::string_view cell = voters.back()->cells[i].substr(0, 40);
    const auto unit = search(cell, "^[-+]?[0-9][-+0-9.,e ]*([^-+0-9.,: ][^-.,: ]{0,12})$");
    const auto has_unit = [&](auto* row) { return cell_at(row->cells, i).ends_with(unit[1]); };
    if (!unit.empty() && !is_value(cell) &&
        2 * std::ranges::count_if(voters, has_unit) > std::ssize(voters)) {
      cell_units.emplace_back(i, unit[1]);
    }
  }
  for (Row& row : rows_) split_row(uncommented(row), row.cells);

  std::vector<std::array<std::uint32_t, 4>> votes;
  const auto vote = [&](const Cells& cells) {
    votes.resize(std::max(votes.size(), cells.size()));
    for (std::size_t i = 0; i < cells.size(); ++i)
      ++votes[i][static_cast<int>(content_of(cells[i]))];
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
  if (columns.empty()) {
    refuse(
        "it has no column of numbers; if it is a table, --separator, --skip or --encoding may "
        "help, and if it holds raw samples, --format");
  }
  find_start();
}

/// Tells the header from the data, by what the columns mostly hold.
void Layout::find_start() {
  constexpr std::ptrdiff_t most_rows_above_names = 8;
  const bool is_lone = columns.size() == 1;
  const auto is_usual = [&](const Row& row, std::size_t i) {
    return content_of(cell_at(row.cells, i)) == contents[i];
  };
  const auto usual = [&](const Row& row) {
    return std::ranges::count_if(columns, [&](auto i) { return is_usual(row, i); });
  };
  const auto foreign = [&](const Row& row) {
    return std::ranges::count_if(columns,
                                 [&](auto i) { return !is_missing(cell_at(row.cells, i)); }) -
           usual(row);
  };
  const auto may_be_data = [&](const Row& row) { return !row.is_comment && foreign(row) == 0; };
  auto first = std::ranges::find_if(rows_, [&](const Row& row) {
    for (std::size_t i = 0; i < columns[0]; ++i) {
      if (contents[i] == Content::missing && !cell_at(row.cells, i).empty()) return false;
    }
    return may_be_data(row) && is_usual(row, columns[0]) && (is_lone || usual(row) > 1);
  });
  if (first == rows_.end()) first = std::ranges::find_if(rows_, may_be_data);
  if (first == rows_.end()) refuse("it has no row of numbers alone");

  // A few rows of numbers above the names of several columns are settings.
  const auto near = first + std::min(most_rows_above_names, rows_.end() - first);
  const auto names = std::find_if(
      rows_.begin(), near, [&](const Row& row) { return foreign(row) == std::ssize(columns); });
  if (!is_lone && names > first && names != near && rows_.end() - names > 2 * (names - first) &&
      names + 1 != rows_.end()) {
    first = names + 1;
  }
  // The first rows may lack values, or have faulty ones: to take them for a header would lose them.
  for (; first != rows_.begin(); --first) {
    const Row& row = first[-1];
    const auto is_dashes = [](std::string_view cell) {
      return cell.find_first_not_of('-') == npos;
    };
    const bool is_title = is_lone ? matches(row.text, "[a-z].*[:=]|[a-z] .* .* ") && usual(row) == 0
                                  : row.text.find(separator) == npos;
    if (row.is_comment || is_title ||
        (!row.cells.empty() && std::ranges::all_of(row.cells, is_dashes)))
      break;
    const bool is_faulty = (!is_lone && is_usual(row, columns[0])) ||
                           (names < first - 1 && usual(row) + 1 == std::ssize(columns) &&
                            holds_decimal(cell_at(row.cells, columns[0])));
    if (may_be_data(row) ? usual(row) == 0 && !std::ranges::all_of(row.cells, is_missing)
                         : !is_faulty)
      break;
  }
  start_ = first - rows_.begin();
}

/// pandas heads unnamed columns with their numbers, and some programs a series with its length.
void Layout::pass_over_numbered_heading(Notes& notes) {
  if (start_ > 0 || rows_.size() < 3) return;
  const Cells& first = rows_[0].cells;
  const std::size_t index = cell_at(first, 0).empty() ? 1 : 0;
  bool is_heading = first.size() >= 2;
  for (std::size_t i = index; i < first.size(); ++i)
    is_heading &= first[i] == std::to_string(i - index);
  is_heading &= index == 1 || (std::ranges::any_of(rows_[1].cells, holds_decimal) &&
                               (first.size() > 2 || number_in(rows_[1].cells[0], '.') == 0));
  if (contents.size() == 1 && matches(cell_at(first, 0), "^(0|[1-9][0-9]+)$") && rows_.size() > 8) {
    // A whole number above fractions: it is no sample if it lies far off, or they write 1 as 1.0.
    const auto value = [](const Row& row) {
      const std::string_view cell = cell_at(row.cells, 0);
      return number_in(cell, '.').value_or(number_in(cell, ',').value_or(NAN));
    };
    const auto rest = data().subspan(1);
    const auto [least, most] = std::ranges::minmax_element(rest, {}, value);
    const double low = value(*least);
    const double high = value(*most);
    if (std::ranges::any_of(
            rest, [](const Row& row) { return matches(row.text, "^[-+ ]*[0-9]+[,; ]*$"); }))
      return;
    is_heading =
        std::abs(value(rows_[0]) - (low + high) / 2) > 2 * (high - low) ||
        std::ranges::any_of(rest, [](const Row& row) { return matches(row.text, "[.,][0-9]*0$"); });
    if (!is_heading)
      notes.emplace_back("its first line is taken for a sample; --skip 1 passes over a heading");
  }
  if (!is_heading) return;
  start_ = 1;
  notes.push_back(text("line ", rows_[0].line, ", ", excerpt(rows_[0].text),
                       ", is taken for a heading; --skip 0 keeps it"));
}

/// A name that stood over the wrong column would choose the wrong signal.
void Layout::align_header() {
  width = contents.size();
  for (Row& row : std::span(rows_).first(start_)) {
    for (const char other : {'\t', ',', ';', '\0'}) {
      if (separator != ' ' || row.cells.size() == width || row.text.find_first_of(":=") != npos)
        break;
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
    row.fits_columns =
        separator == ' ' ? row.cells.size() == width : row.cells.size() > columns.back();
    if (is_last && row.fits_columns) width = std::max(width, row.cells.size());
  }
}

/// "1,5" under one name, unless the first numbers step as evenly as times do.
bool Layout::has_lone_decimal_commas() const {
  if (contents.size() != 2 || header().empty() || header().back().cells.size() != 1) return false;
  std::vector<double> wholes;
  bool is_uneven = false;
  for (const Row& row : data()) {
    if (row.is_comment || !is_number(cell_at(row.cells, 0))) continue;
    if (!number_in(trimmed(row.text), ',')) return false;
    wholes.push_back(number_in(row.cells[0], '.').value_or(0));
    const double step = wholes.size() > 1 ? wholes.back() - wholes.end()[-2] : NAN;
    is_uneven = is_uneven || step <= 0 || (wholes.size() > 2 && step != wholes[1] - wholes[0]);
  }
  return is_uneven;
}

}  // namespace cli
