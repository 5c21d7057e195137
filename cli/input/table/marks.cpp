// Whether a column's points and commas mark decimals or thousands.
#include "cli/input/table/layout.hpp"

namespace cli {
namespace {

/// The one mark with which a cell is a number, if there is just one.
char only_mark(std::string_view cell) {
  const bool by_point = !std::isnan(number_in(cell, '.'));
  return by_point != std::isnan(number_in(cell, ',')) ? '\0' : (by_point ? '.' : ',');
}

}  // namespace

char Layout::settled_mark(std::size_t column) const {
  for (const std::vector<std::size_t>& some : {{column}, columns}) {
    for (const Row& row : data()) {
      for (const std::size_t i : some) {
        if (const char mark = only_mark(cell_at(row.cells, i))) return mark;
      }
    }
  }
  return '\0';
}

char decimal_mark(const Layout& layout, std::size_t column, LineReader lines, Notes& notes) {
  if (const char mark = layout.settled_mark(column)) return mark;
  std::string doubt;
  char mark = '.';
  double whole = 0, least = HUGE_VAL, most = 0;  // sizes: the largest unmarked, and the marked
  for (Cells cells; lines.next();) {
    if (lines.number() < layout.data()[0].line || layout.is_comment(lines.text())) continue;
    layout.split_row(lines.text(), cells);
    const std::string_view cell = cell_at(cells, column);
    if (const char settled = only_mark(cell)) return settled;
    const std::size_t at = cell.find_first_of(".,");
    const double size = std::abs(number_in(cell, at == npos ? '.' : cell[at]));
    if (at == npos) whole = std::max(whole, size);
    if (at == npos || std::isnan(size)) continue;
    least = std::min(least, size), most = std::max(most, size);
    if (!doubt.empty()) continue;
    mark = cell[at];
    doubt = text("line ", lines.number(), " has ", excerpt(cell), ", which may have thousands");
  }
  // Every mark is followed by three digits. Semicolons are a sign of decimal commas, and commas
  // between the cells of decimal points.
  const bool has_commas = layout.separator == ',' && layout.contents.size() > 1;
  if (doubt.empty() || (mark == '.' && has_commas)) return mark;
  const bool fits_thousands = whole > std::max(2 * most, 100 * least);
  refuse_if(fits_thousands || (mark == ',' && layout.separator != ';'), doubt,
            "; say which mark is decimal with --decimal point or --decimal comma");
  notes.push_back(doubt + ", but is taken to have decimals; --decimal names the decimal mark");
  return mark;
}

}  // namespace cli
