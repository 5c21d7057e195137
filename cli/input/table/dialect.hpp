// How a table is written and where its data starts, as its first lines show.
#pragma once

#include "cli/input/source.hpp"
#include "cli/input/table/cells.hpp"
#include "cli/input/table/lines.hpp"

namespace cli {

enum class Content { missing, number, stamp, text };

Content content_of(std::string_view cell);

inline std::string_view cell_at(const Cells& cells, std::size_t column) {
  return column < cells.size() ? cells[column] : std::string_view();
}

/// The first lines that hold anything. Cells point into them.
class Preview {
 public:
  struct Row {
    std::uint64_t line;
    std::string text;
    bool is_comment;
    Cells cells{};
    bool fits_columns = true;  ///< of a header's row: its cells stand over the data's
  };

  Preview(LineReader& lines, const SignalRequest& request);
  Preview(const Preview&) = delete;
  Preview& operator=(const Preview&) = delete;
  ~Preview() = default;

  char separator() const { return separator_; }

  /// Titles, settings, names and units, comments among them.
  std::span<const Row> header() const { return std::span(rows_).first(start_); }
  std::span<const Row> data() const { return std::span(rows_).subspan(start_); }

  /// What each column mostly holds.
  const std::vector<Content>& contents() const { return contents_; }
  /// With those that have only a name so far.
  std::size_t width() const { return width_; }
  /// Those of numbers, dates or times: never none.
  const std::vector<std::size_t>& columns() const { return columns_; }

 private:
  void split_at(char separator);
  char find_separator();
  void find_columns();
  void find_start();
  void align_header();
  bool has_lone_decimal_commas() const;
  std::vector<const Row*> last_rows() const;

  std::vector<Row> rows_;
  char separator_ = ',';
  std::vector<Content> contents_;
  std::vector<std::size_t> columns_;
  std::size_t start_ = 0, width_ = 0;
};

/// The decimal mark of one column. It reads on past the preview until a cell settles that.
char decimal_mark(const Preview& preview, std::size_t column, LineReader& lines);

}  // namespace cli
