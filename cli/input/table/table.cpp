// A signal from delimited text. One pass follows the time and finds the last row; a second reads.
#include "cli/input/readers.hpp"
#include "cli/input/table/timeline.hpp"
#include "cli/usage_error.hpp"

namespace cli {
namespace {

constexpr const char* gaps_advice = "; --gaps interpolate or --gaps zero goes on";

class TableSource final : public Source {
 public:
  TableSource(const InputFile& file, SignalRequest request)
      : file_(file),
        request_(std::move(request)),
        lines_(file, request_.encoding),
        layout_(lines_, request_, info.notes) {
    const std::uint64_t skipped = layout_.data()[0].line - 1;
    request_.show("skipped", counted(skipped, "line"));
    request_.show("first row", excerpt(layout_.data()[0].text));
    request_.show("separator",
                  layout_.separator == '\t' ? "tab" : excerpt({&layout_.separator, 1}));
    request_.show("columns", list_of(layout_, layout_.columns));
    columns_ = choose_columns(layout_, request_, info);
    request_.show("time", columns_.time.empty() ? "none" : list_of(layout_, columns_.time));
    const std::size_t column = columns_.signal[0];
    const std::string name = Heading(layout_, column).name;
    if (layout_.contents.size() > 1 || !name.empty()) {
      info.part = "column " + (name.empty() ? std::to_string(column + 1) : excerpt(name));
    }
    if (request_.is_wrapped) {
      const std::string last = Heading(layout_, columns_.signal.back()).name;
      info.part = counted(columns_.signal.size(), "value") + " to a line" +
                  (last.empty() ? "" : ", " + excerpt(name) + " to " + excerpt(last));
      if (!columns_.time.empty()) {
        info.notes.push_back("column " + list_of(layout_, columns_.time) +
                             " tells the time of each line, and is no part of the series");
      }
    }
    info.signal_unit = unit_of(layout_, column);
    marks_.resize(layout_.width, request_.decimal);
    survey();
    lines_ = LineReader(file_, request_.encoding);
    passed_ = 0;
    next_ = columns_.signal.size();
  }

  std::size_t read(std::span<double> numbers) override {
    std::size_t count = 0;
    while (count < numbers.size() && (next_ < columns_.signal.size() || next_samples())) {
      if (gaps_ > 0) {
        numbers[count++] = NAN;
        --gaps_;
        continue;
      }
      const std::size_t column = columns_.signal[next_++];
      const std::string_view cell = cell_at(cells_, column);
      const auto value = number_in(cell, mark_of(column));
      // Only the last line of a wrapped series may be short.
      if (!value && next_ > 1 && lines_.number() == last_line_ &&
          std::all_of(&columns_.signal[next_ - 1], &columns_.signal.back() + 1,
                      [&](std::size_t i) { return is_missing(cell_at(cells_, i)); })) {
        continue;
      }
      if (value && std::isinf(*value)) refuse(complaint(column, "is infinite"));
      if (!value && is_number(cell)) {
        refuse(complaint(column, text("is no number if the decimal mark is '",
                                      std::string(1, mark_of(column)), "'")));
      }
      if (!value && request_.gaps == Gaps::refuse) refuse(complaint(column), gaps_advice);
      numbers[count++] = value.value_or(NAN);
    }
    return count;
  }

 private:
  std::string complaint(std::size_t column, const std::string& why = "is not a number") const {
    const std::string_view cell = cell_at(cells_, column);
    return text("line ", lines_.number(), " has ",
                is_missing(cell) ? "no value" : excerpt(cell) + ", which " + why + ',',
                " in column ", column + 1);
  }

  /// It is sought only once a cell has a mark, since that may take a pass of its own.
  char mark_of(std::size_t column) {
    char& mark = marks_[column];
    const std::string_view cell = cell_at(cells_, column);
    if (mark == '\0' && std::ranges::any_of(cell, [](char c) { return c == '.' || c == ','; })) {
      mark = decimal_mark(layout_, column, LineReader(file_, request_.encoding), info.notes);
    }
    return mark == '\0' ? '.' : mark;
  }

  bool next_row() {
    while (lines_.number() < last_line_ && lines_.next()) {
      if (lines_.number() < layout_.data()[0].line) continue;
      if (layout_.is_comment(lines_.text())) {
        ++comments_;
        continue;
      }
      layout_.split_row(lines_.text(), cells_);
      // A spreadsheet saves an empty row, and a lone column's empty cell, alike.
      if (!cells_.empty() || (layout_.columns.size() == 1 && lines_.text().find('"') != npos))
        return true;
      ++passed_;
    }
    return false;
  }

  bool has_words() const {
    return content_of(cell_at(cells_, layout_.columns[0])) == Content::text;
  }
  bool repeats_header() const {
    return std::ranges::count(layout_.header(), lines_.text(), &Layout::Row::text) > 0;
  }

  bool next_samples() {
    for (passed_ = 0; next_row();) {
      if (has_strays_ && has_words()) {
        passed_ += repeats_header() ? 0 : 1;
        continue;
      }
      if (cells_.size() > layout_.width &&
          std::ranges::any_of(std::span(cells_).subspan(layout_.width), is_number)) {
        refuse("line ", lines_.number(), " has ", cells_.size(),
               " cells, but the rows before it have ", layout_.width,
               "; --separator or --decimal may settle that");
      }
      if (!columns_.time.empty() || request_.gaps == Gaps::refuse) passed_ = 0;
      if (!lost_.empty() && lost_.back().line == lines_.number()) {
        passed_ = static_cast<std::uint64_t>(lost_.back().lost);
        lost_.pop_back();
      }
      gaps_ = passed_ * columns_.signal.size();
      next_ = 0;
      return true;
    }
    return false;
  }

  /// By its label, or since it is the sum of the rows before it and lies far from them.
  bool is_total() {
    const double value =
        number_in(cell_at(cells_, columns_.signal[0]), mark_of(columns_.signal[0])).value_or(0);
    if (std::abs(value - sum_) < 1e-3 * std::abs(sum_) && std::abs(value) > 3 * largest_)
      return true;
    for (std::size_t i = 0; lines_.is_near_end() && i < cells_.size(); ++i) {
      const auto has_it = [&](const Layout::Row& row) {
        return cell_at(row.cells, i) == cells_[i];
      };
      if (content_of(cells_[i]) == Content::text &&
          matches(words_of(cells_[i]), text(" (", total_words, ") $")) &&
          std::ranges::none_of(layout_.data().first((layout_.data().size() + 1) / 2), has_it)) {
        return true;
      }
    }
    sum_ += value;
    largest_ = std::max(largest_, std::abs(value));
    return false;
  }

  /// Rows that are no data are a footer, unless data follows. Dates are tried in both orders.
  void survey() {
    std::vector<Timeline> orders;
    if (!columns_.time.empty() && !request_.rate) orders.emplace_back(columns_, false);
    const auto may_swap = [&](std::size_t i) {
      return stamp_in(cell_at(layout_.data()[0].cells, i)).value_or(Stamp{}).may_swap;
    };
    if (!orders.empty() && std::ranges::any_of(columns_.time, may_swap))
      orders.emplace_back(columns_, true);
    std::string stray, footer;
    std::uint64_t last = 0, empty = 0, comments = 0, timeless = 0;
    for (lines_ = LineReader(file_, request_.encoding); next_row();) {
      const auto lacks_time = [&](Timeline& order) {
        return !order.add(cells_, lines_.number(), mark_of(columns_.time[0]));
      };
      const auto timed = std::remove_if(orders.begin(), orders.end(), lacks_time);
      if (timed == orders.begin() && (has_words() || !orders.empty() || is_total())) {
        has_strays_ = has_strays_ || has_words();
        if (repeats_header()) continue;
        if (footer.empty())
          footer = text("from line ", lines_.number(), ", ", excerpt(lines_.text()));
        if (stray.empty() && has_words()) stray = complaint(layout_.columns[0]);
        if (stray.empty() && !orders.empty()) stray = complaint(columns_.time[0], "is no time");
        if (has_words() || orders.empty() || ++timeless < 4) continue;
      }
      if (!stray.empty() && (!columns_.time.empty() || request_.gaps == Gaps::refuse)) {
        refuse(stray, columns_.time.empty() ? gaps_advice
                                            : "; if the data starts below it, --skip passes over "
                                              "lines, and --rate does without the times");
      }
      orders.erase(timed, orders.end());
      stray.clear();
      footer.clear();
      last = lines_.number();
      empty = passed_;
      comments = comments_;
    }
    last_line_ = last;
    if (!footer.empty())
      info.notes.push_back("its last rows are no samples, and are passed over " + footer);
    if (orders.empty() && comments > 0)
      info.notes.push_back(counted(comments, "comment") + " among the rows passed over");
    if (columns_.time.empty() && request_.gaps == Gaps::refuse && empty > 0) {
      info.notes.push_back(counted(empty, "empty row") +
                           " passed over; --gaps takes such rows for missing values");
    }
    if (!request_.rate) find_rate(orders);
  }

  void find_rate(std::vector<Timeline>& orders) {
    const char mark =
        request_.decimal != '\0' ? request_.decimal : layout_.settled_mark(columns_.signal[0]);
    const StatedRate stated = rate_in_header(layout_, columns_.signal[0], mark == ',' ? ',' : '.');
    if (orders.empty()) {
      info.rate = stated.hertz;
      if (!stated.doubt.empty()) info.notes.push_back(stated.doubt);
      if (!info.rate && layout_.contents[0] == Content::text && Heading(layout_, 0).is_time()) {
        refuse("column 1 is named as a time, but holds ",
               excerpt(cell_at(layout_.data().back().cells, 0)), "; --rate gives the rate");
      }
      return;
    }
    for (Timeline& order : orders) order.clock.finish();
    const Clock& a = orders.front().clock;
    const Clock& b = orders.back().clock;
    if (a.breaks.empty() && b.breaks.empty() && a.rows > 1 &&
        std::abs(a.period() / b.period() - 1) > 1e-9) {
      refuse(
          "its dates step evenly whether the day or the month comes first; --rate gives the rate");
    }
    const Timeline& time = b.breaks.size() < a.breaks.size() ? orders.back() : orders.front();
    if (time.clock.rows > 1) time.describe(info, stated, request_.gaps != Gaps::refuse);
    if (info.rate) *info.rate *= static_cast<double>(columns_.signal.size());
    lost_.assign(time.clock.breaks.rbegin(), time.clock.breaks.rend());
  }

  InputFile file_;
  SignalRequest request_;
  LineReader lines_;
  Layout layout_;
  Columns columns_;
  std::string marks_;  // by column
  Cells cells_;
  std::vector<Clock::Step> lost_;  // the next is the last
  std::uint64_t last_line_ = UINT64_MAX, passed_ = 0, comments_ = 0, gaps_ = 0, next_ = 0;
  double sum_ = 0, largest_ = 0;
  bool has_strays_ = false;
};

}  // namespace

Signal open_table(InputFile file, const SignalRequest& asked) {
  if (int{asked.is_wrapped} + int{asked.channel.has_value()} + int{!asked.column.empty()} > 1) {
    throw UsageError("--column, --channel and --wrapped each choose the signal; give one");
  }
  SignalRequest request = asked;
  if (request.encoding.empty()) request.encoding = encoding_of(InputFile(file).read(1 << 16));
  request.show("encoding", request.encoding);
  // A name that is not UTF-8 has the file's own bytes.
  if (printable(asked.column) != asked.column && request.encoding == "Windows-1252") {
    const auto bytes = [&](std::uint64_t at, std::span<char> to) {
      return asked.column.copy(to.data(), to.size(), at);
    };
    if (LineReader name({bytes, asked.column.size()}, request.encoding); name.next())
      request.column = name.text();
  }
  Signal signal = std::make_unique<TableSource>(file, request);
  if (request.encoding != asked.encoding && request.encoding == "Windows-1252") {
    signal->info.notes.emplace_back("its text is taken as Windows-1252; --encoding names another");
  }
  return signal;
}

}  // namespace cli
