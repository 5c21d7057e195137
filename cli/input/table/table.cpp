// A signal from delimited text. The rate is known only at its end, so the samples are set aside.
#include <future>

#include "cli/input/table/timeline.hpp"

namespace cli {
namespace {

struct Record {
  std::uint64_t line = 0;
  std::string_view text;
  double value = NAN;  ///< NaN unless the row is plain: a time and a number
  Times times;
};

struct Batch {
  LineReader lines;
  bool is_last;
  std::vector<Record> rows{};
  std::future<void> parsed{};
};

class TableSource final : public Source {
 public:
  TableSource(InputFile file, SignalRequest request)
      : file_(std::move(file)), request_(std::move(request)) {
    if (!columns_.time.empty() && !request_.rate) {
      cells_ = layout_.data()[0].cells;
      time_.emplace(layout_, columns_, mark_of(columns_.time[0]));
    }
    read_rows();
    info.note_if(!footer_.empty(), "its last rows are passed over, from ", footer_);
    info.note_if(!time_ && comments_ > 0, counted(comments_, "comment"), " passed over");
    info.note_if(empty_ > 0, counted(empty_, "empty row"), " passed over; --gaps fills such rows");
    if (request_.rate) return;
    const StatedRate stated = rate_in_header(layout_, marks_[columns_.signal[0]]);
    if (time_) lost_ = time_->finish(info, stated, request_.gaps != Gaps::refuse);
    if (time_) return;
    info.rate = stated.hertz;
    info.note_if(!stated.doubt.empty(), stated.doubt);
    refuse_if(!info.rate && layout_.contents[0] == Content::text && Heading(layout_, 0).is_time(),
              "column 1 is named as a time, but holds ",
              excerpt(cell_at(layout_.data()[0].cells, 0)), "; --rate gives the rate");
  }

  std::size_t read(std::span<double> numbers) override {
    const std::size_t width = columns_.signal.size();
    if (!lost_.empty() && lost_[0].row * width == given_) {
      gaps_ = static_cast<std::size_t>(lost_[0].lost) * width;
      lost_.pop_front();
    }
    if (const std::size_t count = std::min(numbers.size(), gaps_); count > 0) {
      gaps_ -= count;
      return std::fill_n(numbers.begin(), count, NAN) - numbers.begin();
    }
    const std::size_t end = lost_.empty() ? kept_ : lost_[0].row * width;
    const std::size_t count = std::min(numbers.size(), end - given_);
    if (aside_.size() == 0) std::copy_n(values_.data() + given_, count, numbers.data());
    aside_.read({reinterpret_cast<char*>(numbers.data()), count * sizeof(double)});
    given_ += count;
    return count;
  }

 private:
  /// Other threads parse the plain rows of the batches ahead.
  void read_rows() {
    constexpr std::size_t most_in_memory = 1 << 20;
    const std::size_t most_ahead = std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
    LineReader lines(file_, request_.encoding);
    for (std::deque<Batch> ahead; !lines.is_at_end() || !ahead.empty(); ahead.pop_front()) {
      while (!lines.is_at_end() && ahead.size() <= most_ahead) {
        Batch& batch = ahead.emplace_back(Batch{lines.split_off(), lines.is_at_end()});
        batch.parsed = std::async(&TableSource::parse, this, std::ref(batch), marks_);
      }
      ahead.front().parsed.get();
      for (Record& row : ahead.front().rows) take(row);
      if (values_.size() < (aside_.size() > 0 ? 1 : most_in_memory)) continue;
      aside_.append({reinterpret_cast<char*>(values_.data()), values_.size() * sizeof(double)});
      values_.clear();
    }
  }

  void parse(Batch& batch, const std::string& marks) const {
    const std::size_t signal = columns_.signal[0];
    batch.rows.reserve(1 << 15);
    for (Cells cells; batch.lines.next();) {
      if (batch.lines.number() < layout_.data()[0].line) continue;
      Record& row = batch.rows.emplace_back();
      row.line = batch.lines.number();
      row.text = batch.lines.text();
      if (request_.is_wrapped || layout_.is_comment(row.text)) continue;
      layout_.split_row(row.text, cells);
      if (time_) row.times = time_->times_of(cells, marks[columns_.time[0]]);
      if (cells.size() > layout_.width || !leads_as_data(row, cells)) continue;
      row.value = number_in(cell_at(cells, signal), marks[signal]);
    }
    const std::size_t footer = batch.is_last ? std::min(batch.rows.size(), 32UL) : 0;  // for totals
    for (Record& row : std::span(batch.rows).last(footer)) row.value = NAN;
  }

  bool leads_as_data(const Record& row, const Cells& cells) const {
    if (time_) return !std::isnan(row.times.first) || !std::isnan(row.times.second);
    return !has_words(cells);
  }

  bool has_words(const Cells& cells) const {
    const std::string_view cell = cell_at(cells, layout_.columns[0]);
    return content_of(cell) == Content::text || cell.starts_with("###");
  }

  /// It is sought only once a cell has a mark, since that may take a pass of its own.
  char mark_of(std::size_t column) {
    char& mark = marks_[column];
    if (mark != '\0' || cell_at(cells_, column).find_first_of(".,") == npos) return mark;
    return mark = decimal_mark(layout_, column, {file_, request_.encoding}, info.notes);
  }

  std::string complaint(const Record& row, std::size_t column,
                        const char* why = "is no number") const {
    const std::string_view cell = cell_at(cells_, column);
    const auto what = is_missing(cell) ? "no value" : text(excerpt(cell), ", which ", why, ",");
    return text("line ", row.line, " has ", what, " in column ", column + 1);
  }

  void take(Record& row) {
    if (std::isfinite(row.value) && passed_ == 0 && count_ > 0) {
      if (time_) time_->add(row.times, row.line);
      put(row.value);
      kept_ = count_;
      footer_.clear();
    } else if (layout_.is_comment(row.text)) {
      ++comments_;
    } else if (layout_.split_row(row.text, cells_); is_data(row)) {
      take_cells(row);
    }
  }

  /// Rows that are no data are a footer, unless data follows them.
  bool is_data(Record& row) {
    // A spreadsheet saves an empty row, and a lone column's empty cell, alike.
    const bool is_empty = cells_.empty() && (layout_.width > 1 || row.text.find('"') == npos);
    if (time_) row.times = time_->times_of(cells_, mark_of(columns_.time[0]));
    if (!is_empty && leads_as_data(row, cells_)) return true;
    if (std::ranges::count(layout_.header(), row.text, &Layout::Row::text) > 0) return false;
    ++passed_;
    if (is_empty) return false;
    if (footer_.empty()) footer_ = text("line ", row.line, ", ", excerpt(row.text));
    if (stray_.empty() && time_) stray_ = complaint(row, columns_.time[0], "is no time");
    if (stray_.empty()) stray_ = complaint(row, layout_.columns[0]);
    return (!has_words(cells_) || matches(row.text, "^[0-9]")) && ++timeless_ > 3;  // no footer
  }

  void take_cells(const Record& row) {
    const bool fills = request_.gaps != Gaps::refuse;
    const bool is_total = !time_ && looks_like_total();
    info.note_if(is_total && count_ == 0, "line ", row.line,
                 " is taken for a total, and passed over");
    if (is_total && count_ == 0) return;
    if (!stray_.empty() && !columns_.time.empty()) refuse(stray_, "; mend it, or --skip past it");
    if (!stray_.empty() && !fills) refuse(stray_, gaps_advice);
    if (!short_row_.empty() && !fills) refuse(short_row_, gaps_advice);
    if (!columns_.time.empty() || is_total) passed_ = 0;  // the times show what is missing
    for (std::size_t i = 0; fills && i < passed_ * columns_.signal.size(); ++i) put(NAN);
    empty_ += fills ? 0 : passed_;
    passed_ = 0;
    stray_ = short_row_ = {};
    for (std::size_t i = layout_.width; i < cells_.size(); ++i) {
      refuse_if(is_number(cells_[i]), "line ", row.line, " has more than the ", layout_.width,
                " cells of the rows before it; --separator or --decimal may settle that");
    }
    if (!is_total) footer_.clear();
    if (is_total && footer_.empty()) footer_ = text("line ", row.line, ", ", excerpt(row.text));
    if (time_) time_->add(row.times, row.line);
    for (const std::size_t column : columns_.signal) {
      const std::string_view cell = cell_at(cells_, column);
      const double value = number_in(cell, mark_of(column));
      const bool is_gap = std::isnan(value);
      if (std::isinf(value)) refuse(complaint(row, column, "is infinite"));
      if (is_gap && is_number(cell)) refuse(complaint(row, column, "has another decimal mark"));
      if (is_gap && short_row_.empty()) short_row_ = complaint(row, column);
      if (is_gap && !fills && matches(cell, "^[-(]?[0-9]")) refuse(short_row_, "; mend it");
      // Only the last line of a wrapped series may be short.
      const bool may_end = column != columns_.signal[0] && is_missing(cell);
      if (!may_end && !short_row_.empty() && !fills) refuse(short_row_, gaps_advice);
      put(value);
      if (!is_total && !may_end) kept_ = count_;
    }
  }

  /// By a label that the first rows lack, or since it is the sum of the rows before it.
  bool looks_like_total() {
    const std::size_t column = columns_.signal[0];
    const double value = number_in(cell_at(cells_, column), mark_of(column));
    const bool is_sum = std::abs(value / sum_ - 1) < 1e-3;
    const auto first_rows = layout_.data().first((layout_.data().size() + 1) / 2).subspan(1);
    for (std::size_t i = 0; i < cells_.size(); ++i) {
      if (i == column || is_number(cells_[i]) || is_missing(cells_[i])) continue;
      const std::string label = words_of(cells_[i]);
      const auto has_it = [&](auto& row) { return words_of(cell_at(row.cells, i)) == label; };
      const bool says_so = matches(label, text("^ (grand )?(", total_words, ") "));
      if ((is_sum || says_so) && std::ranges::none_of(first_rows, has_it)) return true;
    }
    return is_sum && std::abs(value) > 3 * largest_;
  }

  void put(double value) {
    values_.push_back(value);
    ++count_;
    if (!std::isnan(value)) sum_ += value, largest_ = std::max(largest_, std::abs(value));
  }

  InputFile file_, aside_;
  SignalRequest request_;
  Layout layout_{file_, request_, info};
  Columns columns_ = choose_columns(layout_, request_, info);
  std::string marks_ = std::string(layout_.width, request_.decimal);  // decimal, by column
  std::optional<Timeline> time_;
  Cells cells_;
  std::vector<double> values_;              // until they are so many that they are set aside
  std::string stray_, short_row_, footer_;  // complaints, should data follow; a note, should none
  std::size_t passed_ = 0, timeless_ = 0, empty_ = 0, comments_ = 0;  // rows
  std::size_t count_ = 0, kept_ = 0, given_ = 0, gaps_ = 0;           // samples
  double sum_ = 0, largest_ = 0;
  std::deque<Clock::Step> lost_;
};

}  // namespace

Signal open_table(InputFile file, const SignalRequest& asked) {
  SignalRequest request = asked;
  if (asked.encoding.empty()) request.encoding = encoding_of(InputFile(file).read(1 << 16));
  request.show("encoding", request.encoding);
  const bool is_legacy = asked.encoding.empty() && request.encoding == "Windows-1252";
  if (is_legacy && printable(asked.column) != asked.column) {  // typed in the file's own bytes
    InputFile bytes;
    bytes.append(asked.column);
    if (LineReader name(bytes, request.encoding); name.next()) request.column = name.text();
  }
  Signal signal = std::make_unique<TableSource>(std::move(file), request);
  signal->info.note_if(is_legacy, "its text is taken as Windows-1252; --encoding names another");
  return signal;
}

}  // namespace cli
