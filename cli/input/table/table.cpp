// A signal from delimited text. The rate is known only at its end, so the samples are set aside.
#include <deque>
#include <future>

#include "cli/input/readers.hpp"
#include "cli/input/table/timeline.hpp"

namespace cli {
namespace {

constexpr const char* gaps_advice = "; --gaps interpolate or --gaps zero goes on";

struct Row {
  std::uint64_t line = 0;
  std::string_view text;
  double value = NAN;  ///< NaN unless the row is plain: a time and a number
  Times times;
};

struct Batch {
  LineReader lines;
  std::vector<Row> rows{};
};

class TableSource final : public Source {
 public:
  TableSource(const InputFile& file, SignalRequest request)
      : file_(file),
        request_(std::move(request)),
        layout_(file, request_, info.notes),
        columns_(choose_columns(layout_, request_, info)),
        marks_(layout_.width, request_.decimal) {
    if (!columns_.time.empty() && !request_.rate) {
      cells_ = layout_.data()[0].cells;
      time_.emplace(layout_, columns_, mark_of(columns_.time[0]));
    }
    read_rows();
    if (!footer_.empty()) info.notes.push_back("its last rows are passed over, from " + footer_);
    if (!time_ && comments_ > 0)
      info.notes.push_back(counted(comments_, "comment") + " passed over");
    if (empty_ > 0) {
      info.notes.push_back(counted(empty_, "empty row") + " passed over; --gaps fills such rows");
    }
    if (request_.rate) return;
    const StatedRate stated = rate_in_header(layout_, marks_[columns_.signal[0]]);
    if (!time_) {
      info.rate = stated.hertz;
      if (!stated.doubt.empty()) info.notes.push_back(stated.doubt);
      if (info.rate || layout_.contents[0] != Content::text || !Heading(layout_, 0).is_time())
        return;
      refuse("column 1 is named as a time, but holds ",
             excerpt(cell_at(layout_.data()[0].cells, 0)), "; --rate gives the rate");
    }
    const auto breaks = time_->finish(info, stated, request_.gaps != Gaps::refuse);
    lost_.assign(breaks.begin(), breaks.end());
  }

  std::size_t read(std::span<double> numbers) override {
    const std::size_t width = columns_.signal.size();
    if (!lost_.empty() && lost_.front().row * width == given_) {
      gaps_ = static_cast<std::size_t>(lost_.front().lost) * width;
      lost_.pop_front();
    }
    const std::size_t end = lost_.empty() ? kept_ : lost_.front().row * width;
    numbers = numbers.first(std::min(numbers.size(), gaps_ > 0 ? gaps_ : end - given_));
    if (gaps_ > 0) {
      std::ranges::fill(numbers, NAN);
      gaps_ -= numbers.size();
      return numbers.size();
    }
    samples_.read({reinterpret_cast<char*>(numbers.data()), numbers.size_bytes()});
    given_ += numbers.size();
    return numbers.size();
  }

 private:
  /// Other threads parse the plain rows of the batches ahead.
  void read_rows() {
    const std::size_t most_ahead = std::clamp(std::thread::hardware_concurrency(), 2U, 8U);
    LineReader lines(file_, request_.encoding);
    while (lines.number() + 1 < layout_.data()[0].line && lines.next()) continue;
    for (std::deque<std::pair<Batch, std::future<void>>> ahead;
         !lines.is_at_end() || !ahead.empty(); ahead.pop_front()) {
      while (!lines.is_at_end() && ahead.size() <= most_ahead) {
        auto& [batch, work] = ahead.emplace_back(Batch{lines.split_off()}, std::future<void>());
        work = std::async(&TableSource::parse, this, std::ref(batch), marks_, lines.is_at_end());
      }
      ahead.front().second.get();
      for (Row& row : ahead.front().first.rows) take(row);
      samples_.append({reinterpret_cast<char*>(values_.data()), values_.size() * sizeof(double)});
      values_.clear();
    }
  }

  void parse(Batch& batch, const std::string& marks, bool is_last) const {
    constexpr std::size_t footer_rows = 32;
    const std::size_t signal = columns_.signal[0];
    batch.rows.reserve(1 << 15);
    for (Cells cells; batch.lines.next();) {
      Row& row = batch.rows.emplace_back();
      row.line = batch.lines.number();
      row.text = batch.lines.text();
      if (request_.is_wrapped || layout_.is_comment(row.text)) continue;
      layout_.split_row(row.text, cells);
      if (time_) row.times = time_->times_of(cells, marks[columns_.time[0]]);
      if (cells.size() > layout_.width || !leads_as_data(row, cells)) continue;
      row.value = number_in(cell_at(cells, signal), marks[signal]);
    }
    for (Row& row :
         std::span(batch.rows).last(is_last ? std::min(batch.rows.size(), footer_rows) : 0))
      row.value = NAN;
  }

  bool leads_as_data(const Row& row, const Cells& cells) const {
    return time_ ? !std::isnan(row.times.first) || !std::isnan(row.times.second)
                 : !has_words(cells);
  }

  bool has_words(const Cells& cells) const {
    return content_of(cell_at(cells, layout_.columns[0])) == Content::text;
  }

  /// It is sought only once a cell has a mark, since that may take a pass of its own.
  char mark_of(std::size_t column) {
    if (marks_[column] == '\0' && cell_at(cells_, column).find_first_of(".,") != npos) {
      marks_[column] = decimal_mark(layout_, column, {file_, request_.encoding}, info.notes);
    }
    return marks_[column];
  }

  std::string complaint(const Row& row, std::size_t column, const char* why) const {
    const std::string_view cell = cell_at(cells_, column);
    const std::string what = is_missing(cell) ? "no value" : text(excerpt(cell), ", ", why, ",");
    return text("line ", row.line, " has ", what, " in column ", column + 1);
  }

  void take(Row& row) {
    const bool is_sum = !time_ && std::abs(row.value) > 3 * largest_;
    if (std::isfinite(row.value) && !is_sum && stray_.empty() && passed_ == 0) {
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
  bool is_data(Row& row) {
    // A spreadsheet saves an empty row, and a lone column's empty cell, alike.
    if (cells_.empty() && (layout_.columns.size() > 1 || row.text.find('"') == npos))
      return ++passed_, false;
    if (time_) row.times = time_->times_of(cells_, mark_of(columns_.time[0]));
    if (leads_as_data(row, cells_)) return true;
    if (std::ranges::count(layout_.header(), row.text, &Layout::Row::text) > 0) return false;
    if (footer_.empty()) footer_ = text("line ", row.line, ", ", excerpt(row.text));
    const std::size_t column = time_ ? columns_.time[0] : layout_.columns[0];
    if (stray_.empty())
      stray_ = complaint(row, column, time_ ? "which is no time" : "which is not a number");
    ++passed_;
    return !has_words(cells_) && ++timeless_ > 3;
  }

  void take_cells(const Row& row) {
    const bool fills = request_.gaps != Gaps::refuse && columns_.time.empty();
    if (!stray_.empty() && !fills) {
      refuse(stray_, columns_.time.empty()
                         ? gaps_advice
                         : "; mend it, or pass over the lines down to it with --skip");
    }
    if (!fills && columns_.time.empty()) empty_ += passed_;
    for (std::size_t i = 0; fills && i < passed_ * columns_.signal.size(); ++i) put(NAN);
    if (!short_row_.empty() && request_.gaps == Gaps::refuse) refuse(short_row_, gaps_advice);
    passed_ = 0;
    stray_ = short_row_ = {};
    if (std::any_of(cells_.begin() + std::min(layout_.width, cells_.size()), cells_.end(),
                    is_number)) {
      refuse("line ", row.line, " has ", cells_.size(), " cells, but the rows before it have ",
             layout_.width, "; --separator or --decimal may settle that");
    }
    const bool is_total = !time_ && looks_like_total();
    if (!is_total) footer_.clear();
    if (is_total && footer_.empty()) footer_ = text("line ", row.line, ", ", excerpt(row.text));
    if (time_) time_->add(row.times, row.line);
    for (const std::size_t column : columns_.signal) {
      const std::string_view cell = cell_at(cells_, column);
      const double value = number_in(cell, mark_of(column));
      if (std::isinf(value)) refuse(complaint(row, column, "which is infinite"));
      if (std::isnan(value) && is_number(cell))
        refuse(complaint(row, column, "whose decimal mark is not that of the rest"));
      if (std::isnan(value) && short_row_.empty())
        short_row_ = complaint(row, column, "which is not a number");
      // Only the last line of a wrapped series may be short.
      const bool may_end = column != columns_.signal[0] && is_missing(cell);
      if (!may_end && !short_row_.empty() && request_.gaps == Gaps::refuse)
        refuse(short_row_, gaps_advice);
      put(value);
      if (!is_total && !may_end) kept_ = count_;
    }
  }

  /// By a label that the first rows lack, or since it is the sum of the rows before it.
  bool looks_like_total() {
    const double value =
        number_in(cell_at(cells_, columns_.signal[0]), mark_of(columns_.signal[0]));
    if (std::abs(value) > 3 * largest_ && std::abs(value - sum_) < 1e-3 * std::abs(sum_))
      return true;
    return std::ranges::any_of(cells_, [&](std::string_view cell) {
      const auto has_it = [&](const Layout::Row& row) {
        return std::ranges::count(row.cells, cell) > 0;
      };
      return content_of(cell) == Content::text &&
             matches(words_of(cell), text(" (", total_words, ") $")) &&
             std::ranges::none_of(layout_.data().first(layout_.data().size() / 2), has_it);
    });
  }

  void put(double value) {
    values_.push_back(value);
    ++count_;
    if (std::isnan(value)) return;
    sum_ += value;
    largest_ = std::max(largest_, std::abs(value));
  }

  InputFile file_, samples_;
  SignalRequest request_;
  Layout layout_;
  Columns columns_;
  std::string marks_;  // decimal, by column
  std::optional<Timeline> time_;
  Cells cells_;
  std::vector<double> values_;              // of a batch
  std::string stray_, short_row_, footer_;  // complaints, should data follow; a note, should none
  std::size_t passed_ = 0, timeless_ = 0, empty_ = 0, comments_ = 0;  // rows
  std::size_t count_ = 0, kept_ = 0, given_ = 0, gaps_ = 0;           // samples
  double sum_ = 0, largest_ = 0;
  std::deque<Clock::Step> lost_;
};

}  // namespace

Signal open_table(const InputFile& file, SignalRequest request) {
  const bool is_guessed = request.encoding.empty();
  if (is_guessed) request.encoding = encoding_of(InputFile(file).read(1 << 16));
  request.show("encoding", request.encoding);
  const bool is_legacy = is_guessed && request.encoding == "Windows-1252";
  if (is_legacy && printable(request.column) != request.column) {  // typed in the file's bytes
    InputFile bytes;
    bytes.append(request.column);
    if (LineReader name(bytes, request.encoding); name.next()) request.column = name.text();
  }
  Signal signal = std::make_unique<TableSource>(file, request);
  if (is_legacy)
    signal->info.notes.emplace_back("it is taken as Windows-1252; --encoding overrides");
  return signal;
}

}  // namespace cli
