// How a table is written and where its data starts, as its first lines show.
#pragma once

#include "cli/input/readers.hpp"
#include "cli/input/table/cells.hpp"

namespace cli {

/// The first numbers of a column.
struct Series {
  /// The part of its steps that lie in that range.
  double steps(double least, double most = HUGE_VAL) const {
    double count = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
      if (values[i] - values[i - 1] >= least && values[i] - values[i - 1] <= most) ++count;
    }
    return count / static_cast<double>(values.size() - 1);
  }
  bool rises() const { return steps(1e-300) >= 0.9; }
  bool is_even(double ratio) const {
    const double first = values.size() > 1 ? values[1] - values[0] : 0;
    return first > 0 && steps(first / ratio, first * ratio) == 1;
  }
  bool lies_in(double least, double most) const {
    return std::ranges::all_of(values, [&](double x) { return x >= least && x <= most; });
  }

  std::vector<double> values;
};

class Layout {
 public:
  struct Row {
    std::uint64_t line;
    std::string text;  ///< which the cells point into
    bool is_comment;
    Cells cells{};
    bool fits_columns = true;  ///< of a header's row: its cells stand over the data's
  };

  Layout(const InputFile& file, const SignalRequest& request, SignalInfo& info);
  Layout(const Layout&) = delete;

  /// Titles, settings, names and units, comments among them.
  std::span<const Row> header() const { return std::span(rows_).first(start_); }
  /// Its first rows, without comments: never none.
  std::span<const Row> data() const { return std::span(rows_).subspan(start_); }

  bool is_comment(std::string_view line) const;
  /// Without the units that cells carry.
  void split_row(std::string_view line, Cells& cells) const;

  /// The decimal mark that a column's first cells show, or else those of the others; or 0.
  char settled_mark(std::size_t column) const;
  Series series(std::size_t column) const;
  std::string name_of(std::size_t column) const;
  /// `1 "Time", 3`
  std::string list(const std::vector<std::size_t>& some) const;

  char separator = ',';
  std::vector<Content> contents;                  ///< what each column mostly holds
  std::vector<std::size_t> columns;               ///< those of numbers, dates or times: never none
  std::map<std::size_t, std::string> cell_units;  ///< as in "0.5 sec", by column
  std::size_t width = 0;                          ///< with the columns that have only a name so far
  const Row* names = nullptr;

 private:
  char find_separator() const;
  void find_columns();
  void find_start();
  void pass_over_numbered_heading(SignalInfo& info);
  void align_header();
  void find_names();
  bool has_lone_decimal_commas() const;
  std::vector<const Row*> last_rows() const;

  std::vector<Row> rows_;
  std::size_t start_ = 0;
};

/// Reads on through the `lines` until a cell settles it.
char decimal_mark(const Layout& layout, std::size_t column, LineReader lines, Notes& notes);

}  // namespace cli
