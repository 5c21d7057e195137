#include "cli/input/table/dialect.hpp"

#include <algorithm>
#include <array>

#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr std::size_t most_preview_rows = 2000;
constexpr std::size_t most_preview_bytes = 2 << 20;
constexpr std::size_t voting_rows = 200;
constexpr std::size_t most_rows_above_names = 8;

bool is_value(Content content) { return content == Content::number || content == Content::stamp; }

std::size_t values_in(const Cells& cells) {
  return std::count_if(cells.begin(), cells.end(),
                       [](std::string_view cell) { return is_value(content_of(cell)); });
}

/// The one mark with which a cell is a number, if there is just one.
char settled_mark(std::string_view cell) {
  const bool by_point = number_in(cell, '.').has_value();
  return by_point == number_in(cell, ',').has_value() ? '\0' : (by_point ? '.' : ',');
}

bool holds_decimal(std::string_view cell) {
  constexpr std::string_view wide_digit = "\xef\xbc";
  const std::size_t mark = cell.find_first_of(".,", cell.find_first_of("0123456789"));
  return cell.starts_with(wide_digit) || (mark != npos && is_number(cell.substr(mark - 1, 3)));
}

/// pandas heads its index with nothing, and unnamed columns with their numbers. "0" and "0,1" alone
/// are likelier to be samples.
bool numbers_columns(const Cells& first, const Cells& second) {
  const std::size_t index = cell_at(first, 0).empty() ? 1 : 0;
  for (std::size_t i = index; i < first.size(); ++i) {
    if (first[i] != std::to_string(i - index)) return false;
  }
  const bool has_decimals = std::any_of(second.begin(), second.end(), holds_decimal);
  return first.size() >= 2 &&
         (index == 1 || (has_decimals && (first.size() > 2 || number_in(second[0], '.') == 0)));
}

/// At runs of two blanks or more.
Cells split_at_gaps(std::string_view text) {
  Cells cells;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(cells.back().size()))) {
    cells.push_back(text.substr(0, text.find("  ")));
  }
  return cells;
}

std::string_view uncommented(const Preview::Row& row) {
  const std::string_view text = row.text;
  return row.is_comment ? text.substr(std::min(text.find_first_not_of("#%/ \t"), text.size()))
                        : text;
}

/// Tells a table's header from its data, by what the columns mostly hold.
struct RowJudge {
  using Row = Preview::Row;

  std::size_t usual_cells(const Row& row) const {
    return std::count_if(columns.begin(), columns.end(), [&](std::size_t i) {
      return content_of(cell_at(row.cells, i)) == contents[i];
    });
  }
  std::size_t foreign_cells(const Row& row) const {
    return std::count_if(columns.begin(), columns.end(),
                         [&](std::size_t i) { return !is_missing(cell_at(row.cells, i)); }) -
           usual_cells(row);
  }

  bool is_all_words(const Row& row) const { return foreign_cells(row) == columns.size(); }
  bool may_be_data(const Row& row) const { return !row.is_comment && foreign_cells(row) == 0; }
  bool starts_as_data(const Row& row) const {
    return content_of(cell_at(row.cells, columns[0])) == contents[columns[0]];
  }

  bool is_surely_data(const Row& row) const {
    for (std::size_t i = 0; i < columns[0]; ++i) {
      if (contents[i] == Content::missing && !cell_at(row.cells, i).empty()) return false;
    }
    return may_be_data(row) && starts_as_data(row) &&
           usual_cells(row) >= std::min<std::size_t>(columns.size(), 2);
  }

  /// For the row just above the data. Taking a faulty row for a header would lose it in silence.
  bool leads_into_data(const Row& row, bool is_below_names) const {
    const bool is_lone = columns.size() == 1;
    const bool is_title = !is_lone && row.text.find(separator) == npos;
    const bool has_no_units =
        !row.cells.empty() &&
        std::all_of(row.cells.begin(), row.cells.end(),
                    [](std::string_view cell) { return cell.find_first_not_of('-') == npos; });
    if (row.is_comment || is_title || has_no_units) return false;
    if (may_be_data(row)) {
      return usual_cells(row) > 0 || std::all_of(row.cells.begin(), row.cells.end(), is_missing);
    }
    if (!is_lone && starts_as_data(row)) return true;
    return is_below_names && usual_cells(row) + 1 == columns.size() &&
           holds_decimal(cell_at(row.cells, columns[0]));
  }

  const std::vector<Content>& contents;
  const std::vector<std::size_t>& columns;
  char separator;
};

}  // namespace

Content content_of(std::string_view cell) {
  if (is_missing(cell)) return Content::missing;
  if (is_number(cell)) return Content::number;
  return stamp_in(cell) ? Content::stamp : Content::text;
}

Preview::Preview(LineReader& lines, const SignalRequest& request) {
  char named = request.separator;
  for (std::size_t bytes = 0;
       rows_.size() < most_preview_rows && bytes < most_preview_bytes && lines.next();) {
    const std::string& text = lines.text();
    if (std::cmp_less_equal(lines.number(), request.skip) ||
        (text.find_first_not_of(" \t,;|\"") == npos && text != "\"\"")) {
      continue;
    }
    if (const std::size_t at = text.find("sep="); rows_.empty() && at < 2 && text.size() > at + 4) {
      if (named == '\0') named = text[at + 4];
      continue;
    }
    rows_.push_back({lines.number(), text, is_comment(text)});
    bytes += text.size();
  }
  split_at(named != '\0' ? named : find_separator());
  find_columns();
  find_start();
  const auto is_quoted = [](const Row& row) {
    return row.text.starts_with('"') || row.text.ends_with('"');
  };
  const bool may_be_lone = named == '\0' && separator_ == ',' && request.decimal != '.' &&
                           std::none_of(data().begin(), data().end(), is_quoted);
  if (may_be_lone && (request.decimal == ',' ? contents_.size() <= 2 : has_lone_decimal_commas())) {
    split_at(';');
    find_columns();
    find_start();
  }
  align_header();
}

/// They are data, whatever the header holds, and outnumber any footer.
std::vector<const Preview::Row*> Preview::last_rows() const {
  std::vector<const Row*> rows;
  for (const Row& row : rows_) {
    if (!row.is_comment) rows.push_back(&row);
  }
  rows.erase(rows.begin(), rows.end() - static_cast<std::ptrdiff_t>(
                                            std::min((rows.size() + 1) / 2, voting_rows)));
  return rows;
}

void Preview::split_at(char separator) {
  separator_ = separator;
  for (Row& row : rows_) split(uncommented(row), separator, row.cells);
}

/// Tabs, semicolons and bars are never part of a number; commas and blanks may be.
char Preview::find_separator() {
  const std::vector<const Row*> rows = last_rows();
  Cells cells;
  const auto most_rows = [&](auto test) {
    return 2 * std::count_if(rows.begin(), rows.end(), test) > std::ssize(rows);
  };
  for (const char separator : {';', '|', '\t'}) {
    if (most_rows([&](const Row* row) {
          split(row->text, separator, cells);
          const bool parts_commas = separator == '\t' && row->text.find(",\t") != npos;
          return (cells.size() > 1 || row->text.ends_with(separator)) && values_in(cells) > 0 &&
                 !parts_commas;
        })) {
      return separator;
    }
  }
  const bool by_blanks = most_rows([&](const Row* row) {
    split(row->text, ',', cells);
    const std::size_t by_commas = values_in(cells);
    const bool all_are_values = by_commas == cells.size();
    split(row->text, ' ', cells);
    // "1 234" could be one number, but seldom is without quotes.
    const bool parts_digits =
        row->text.find(',') == npos && cells.size() > 1 && is_value(content_of(cells[0]));
    return parts_digits || (!all_are_values && values_in(cells) == cells.size());
  });
  return by_blanks ? ' ' : ',';
}

void Preview::find_columns() {
  std::vector<std::array<std::uint32_t, 4>> votes;
  const auto vote = [&](const Row& row) {
    votes.resize(std::max(votes.size(), row.cells.size()));
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      ++votes[i][static_cast<std::size_t>(content_of(row.cells[i]))];
    }
  };
  for (const Row* row : last_rows()) vote(*row);
  // A column that ends before the others does is one all the same, if its rows run on into theirs.
  for (auto row = rows_.rbegin(); row != rows_.rend() && (row->is_comment || row->cells.empty() ||
                                                          is_value(content_of(row->cells[0])));
       ++row) {
    if (!row->is_comment) vote(*row);
  }
  contents_.clear();
  columns_.clear();
  for (const auto& [missing, numbers, stamps, texts] : votes) {
    const bool holds_values = numbers + stamps > 0 && numbers + stamps >= texts;
    if (holds_values) columns_.push_back(contents_.size());
    contents_.push_back(holds_values ? (numbers >= stamps ? Content::number : Content::stamp)
                                     : (texts > 0 ? Content::text : Content::missing));
  }
  if (columns_.empty()) {
    throw std::runtime_error(
        "it has no column of numbers; if it is a table, --separator or --skip may help, and if it "
        "holds raw samples, --format");
  }
}

void Preview::find_start() {
  const RowJudge judge{contents_, columns_, separator_};
  const auto first_that = [&](auto from, auto to, bool (RowJudge::*test)(const Row&) const) {
    return std::find_if(from, to, [&](const Row& row) { return (judge.*test)(row); });
  };
  auto first = first_that(rows_.begin(), rows_.end(), &RowJudge::is_surely_data);
  if (first == rows_.end()) first = first_that(rows_.begin(), rows_.end(), &RowJudge::may_be_data);
  if (first == rows_.end()) throw std::runtime_error("it has no row of numbers alone");

  // A few rows of numbers above the names of several columns are settings.
  const auto near = first + std::min<std::ptrdiff_t>(most_rows_above_names, rows_.end() - first);
  const auto names = first_that(rows_.begin(), near, &RowJudge::is_all_words);
  if (columns_.size() > 1 && names > first && names != near &&
      rows_.end() - names > 2 * (names - first)) {
    first = names + 1;
  }

  // The first rows may lack values, or have faulty ones.
  while (first != rows_.begin() && judge.leads_into_data(first[-1], names < first - 1)) --first;
  if (first == rows_.begin() && rows_.size() > 2 &&
      numbers_columns(first[0].cells, first[1].cells)) {
    ++first;
  }
  start_ = first - rows_.begin();
}

/// A name that stood over the wrong column would choose the wrong signal.
void Preview::align_header() {
  width_ = contents_.size();
  for (Row& row : std::span(rows_).first(start_)) {
    for (const char other : {'\t', ',', ';', '\0'}) {
      if (separator_ != ' ' || row.cells.size() == contents_.size() ||
          row.text.find_first_of(":=") != npos) {
        break;
      }
      Cells cells;
      if (other == '\0') {
        cells = split_at_gaps(uncommented(row));
      } else {
        split(uncommented(row), other, cells);
      }
      if (cells.size() == contents_.size()) row.cells = cells;
    }
    // R gives its quoted row names no heading.
    const bool is_last = &row == &header().back();
    if (is_last && row.cells.size() + 1 == contents_.size() && row.text.starts_with('"') &&
        data().back().text.starts_with('"') && !data().back().text.ends_with('"')) {
      row.cells.insert(row.cells.begin(), std::string_view());
    }
    row.fits_columns = separator_ == ' ' ? row.cells.size() == contents_.size()
                                         : row.cells.size() > columns_.back();
    if (is_last && row.fits_columns) width_ = std::max(width_, row.cells.size());
  }
}

/// "1,5" under one name, unless the first numbers step as evenly as times do.
bool Preview::has_lone_decimal_commas() const {
  if (contents_.size() != 2 || header().empty() || header().back().cells.size() != 1) return false;
  std::vector<double> wholes;
  for (const Row& row : data()) {
    if (row.is_comment || content_of(cell_at(row.cells, 0)) != Content::number) continue;
    if (!number_in(trimmed(row.text), ',')) return false;
    wholes.push_back(number_in(row.cells[0], '.').value_or(0));
  }
  for (std::size_t i = 1; i < wholes.size(); ++i) {
    if (wholes[i] <= wholes[i - 1] || wholes[i] - wholes[i - 1] != wholes[1] - wholes[0]) {
      return true;
    }
  }
  return false;
}

char decimal_mark(const Preview& preview, std::size_t column, LineReader& lines) {
  // The column's own word counts first, and then that of the others.
  for (const bool is_own : {true, false}) {
    for (const Preview::Row& row : preview.data()) {
      for (const std::size_t i : preview.columns()) {
        const char mark =
            row.is_comment || (i == column) != is_own ? '\0' : settled_mark(cell_at(row.cells, i));
        if (mark != '\0') return mark;
      }
    }
  }
  std::string doubt;
  char mark = '.';
  bool has_whole_numbers = false;
  Cells cells;
  for (lines.rewind(); lines.next();) {
    if (lines.number() < preview.data().front().line || is_comment(lines.text())) continue;
    split(lines.text(), preview.separator(), cells);
    const std::string_view cell = cell_at(cells, column);
    const std::size_t at = cell.find_first_of(".,");
    if (at == npos) {
      has_whole_numbers = has_whole_numbers || (cell.size() >= 3 && is_number(cell));
    } else if (const char settled = settled_mark(cell); settled != '\0') {
      return settled;
    } else if (doubt.empty() && is_number(cell)) {
      mark = cell[at];
      doubt = "line " + std::to_string(lines.number()) + " has " + excerpt(cell);
    }
  }
  // Every mark is followed by three digits. Semicolons are a sign of decimal commas.
  const bool is_usual = preview.separator() == ';' ? !has_whole_numbers : mark == '.';
  if (doubt.empty() || is_usual) return mark;
  throw std::runtime_error(
      doubt +
      ", which could have decimals or thousands; say which mark is decimal with "
      "--decimal point or --decimal comma");
}

}  // namespace cli
