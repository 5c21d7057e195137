// A signal from delimited text. One pass checks the rows and finds the rate, and a second reads.
#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>

#include "cli/input/table/timeline.hpp"
#include "cli/usage_error.hpp"
#include "cli/wording.hpp"

namespace cli {
namespace {

constexpr const char* gaps_advice = "; --gaps interpolate or --gaps zero goes on";
constexpr const char* rate_advice = "; --rate takes the rows as evenly spaced";

std::string list_of(const Preview& preview, const std::vector<std::size_t>& columns) {
  constexpr std::size_t most = 20;
  std::string list;
  for (const std::size_t column : std::span(columns).first(std::min(columns.size(), most))) {
    const std::string name = name_of(preview, column);
    list.append(list.empty() ? "" : ", ")
        .append(std::to_string(column + 1))
        .append(name.empty() ? "" : ' ' + excerpt(name));
  }
  return columns.size() > most ? list + ", ..." : list;
}

/// A number is a place in the file if there is such a place, and otherwise a name.
std::size_t column_called(const Preview& preview, const SignalRequest& request, SignalInfo& info) {
  const std::string& wanted = request.column;
  const std::string flag = request.chosen_by.empty() ? "--column" : request.chosen_by;
  const std::vector<std::size_t> found = columns_called(preview, wanted);
  std::size_t place = 0;
  const bool is_whole = std::from_chars(wanted.data(), wanted.data() + wanted.size(), place).ptr ==
                        wanted.data() + wanted.size();
  if (is_whole && place >= 1 && place <= preview.width()) {
    if (found.size() == 1 && found[0] + 1 != place) {
      info.notes.push_back(flag + ' ' + wanted + " counts from the left; a heading " +
                           excerpt(wanted) + " stands over column " + std::to_string(found[0] + 1));
    }
    return place - 1;
  }
  if (found.size() == 1) return found[0];
  if (found.empty()) {
    throw std::runtime_error("no column is " + excerpt(wanted) + ", as " + flag +
                             " asks; they are " + list_of(preview, preview.columns()));
  }
  throw std::runtime_error("several columns are " + excerpt(wanted) + " (" +
                           list_of(preview, found) + "); give " + flag + " a number");
}

/// Such a column would pass for words, and another would be taken for the signal.
void refuse_units_in_cells(const Preview& preview) {
  constexpr std::size_t longest_unit = 6;
  const Preview::Row& row = preview.data()[preview.data().size() / 2];
  for (std::size_t i = 0; i < std::min(row.cells.size(), preview.contents().size()); ++i) {
    const std::string_view cell = row.cells[i];
    const std::size_t end = cell.find_first_not_of("+-0123456789., ");
    if (preview.contents()[i] != Content::text || end == npos || cell.size() - end > longest_unit ||
        !is_number(trimmed(cell.substr(0, end)))) {
      continue;
    }
    if (heading_of(preview, i).is_time) continue;
    throw std::runtime_error(
        "column " + std::to_string(i + 1) + " holds " + excerpt(cell) +
        "; save its numbers without their unit, or choose another with --column");
  }
}

std::vector<std::size_t> signal_columns(const Preview& preview, const TimeColumns& time) {
  std::vector<std::size_t> columns = preview.columns();
  const auto holds = [](const std::vector<std::size_t>& list, std::size_t i) {
    return std::find(list.begin(), list.end(), i) != list.end();
  };
  std::erase_if(columns, [&](std::size_t i) {
    return preview.contents()[i] != Content::number || holds(time.columns, i) ||
           holds(time.counters, i);
  });
  return columns;
}

/// A wrapped series that rises would lose its first column, if that alone made it a time.
TimeColumns time_beside(const Preview& preview, const SignalRequest& request,
                        std::optional<std::size_t> signal) {
  TimeColumns time = find_time(preview, request.is_wrapped ? std::nullopt : signal);
  if (!request.is_wrapped || time.form != TimeColumns::Form::number || time.heading.is_named ||
      time.heading.unit) {
    return time;
  }
  Timeline line(time, false);
  for (const Preview::Row& row : preview.data()) {
    if (!row.is_comment) line.add(row.cells, row.line);
  }
  return line.fault().empty() ? time : TimeColumns{};
}

std::size_t chosen_column(const Preview& preview, const SignalRequest& request, SignalInfo& info) {
  if (!request.column.empty()) return column_called(preview, request, info);
  refuse_units_in_cells(preview);
  const std::vector<std::size_t> signals =
      signal_columns(preview, time_beside(preview, request, {}));
  if (signals.empty()) {
    throw std::runtime_error("it has times, but no column of numbers beside them");
  }
  const Heading lone =
      preview.columns().size() == 1 ? heading_of(preview, preview.columns()[0]) : Heading{};
  if (lone.is_time || !lone.calendar_part.empty()) {
    throw std::runtime_error("its only column of numbers is named as a time (" +
                             list_of(preview, signals) + "); --column takes it for the signal");
  }
  if (request.channel) {
    if (*request.channel <= std::ssize(signals)) return signals[*request.channel - 1];
    throw std::runtime_error(channel_asked(request, *request.channel) +
                             ", but its signal columns are " + list_of(preview, signals));
  }
  if (signals.size() == 1 || request.is_wrapped) return signals[0];
  const bool may_be_one = preview.separator() == ',' && preview.contents().size() == 2 &&
                          number_in(trimmed(preview.data().back().text), ',');
  throw std::runtime_error("it has several signal columns (" + list_of(preview, signals) +
                           "); choose one with --column" +
                           (may_be_one ? ", or give --decimal comma if they are one"
                                       : ", or give --wrapped if they are one series"));
}

class TableSource final : public Source {
 public:
  TableSource(InputFile file, SignalRequest request)
      : request_(std::move(request)),
        lines_(std::move(file)),
        preview_(lines_, request_),
        column_(chosen_column(preview_, request_, info())),
        time_(time_beside(preview_, request_, column_)) {
    decimal_ = mark_of(column_);
    if (request_.rate) time_.form = TimeColumns::Form::none;
    if (time_.form == TimeColumns::Form::number || time_.form == TimeColumns::Form::counter) {
      time_.decimal = mark_of(time_.columns[0]);
    }
    const std::string name = name_of(preview_, column_);
    if (preview_.contents().size() > 1 || !name.empty()) {
      info().part = "column " + (name.empty() ? std::to_string(column_ + 1) : excerpt(name));
    }
    info().signal_unit = unit_of(preview_, column_);
    if (request_.is_wrapped) choose_later_columns();
    survey();
    rewind();
  }

  std::size_t read(std::span<double> numbers) override {
    std::size_t count = 0;
    while (count < numbers.size() &&
           (gaps_ > 0 || value_ || !later_values_.empty() || next_row())) {
      if (gaps_ > 0) {
        numbers[count++] = NAN;
        --gaps_;
        continue;
      }
      if (!value_) {
        numbers[count++] = later_values_.front();
        later_values_.pop_front();
        continue;
      }
      numbers[count++] = std::exchange(value_, std::nullopt).value_or(NAN);
      if (!whole_time_ || !time_so_far_) continue;
      time_so_far_->add(cells_, lines_.number());
      if (time_so_far_->is_adrift(*whole_time_)) {
        throw std::runtime_error("the time steps unevenly, and is off by half a step at " +
                                 place() + rate_advice);
      }
    }
    return count;
  }

 private:
  void choose_later_columns() {
    later_columns_ = signal_columns(preview_, time_);
    const std::string last = name_of(preview_, later_columns_.back());
    info().part = counted(later_columns_.size(), "value") + " to a line";
    if (!last.empty()) {
      info().part += ", " + excerpt(name_of(preview_, column_)) + " to " + excerpt(last);
    }
    later_columns_.erase(later_columns_.begin());

    std::vector<std::string>& notes = info().notes;
    for (const auto* times : {&time_.counters, &time_.columns}) {
      if (times->empty()) continue;
      notes.push_back("column " + list_of(preview_, *times) +
                      " tells the time of each line, and is no part of the series");
    }
    if (time_.columns.empty() && !find_time(preview_, {}).columns.empty()) {
      notes.emplace_back(
          "the first column rises, but not as evenly as a time, so it is part of the series");
    }
    const auto header = preview_.header();
    if (!header.empty() && header.back().fits_columns && is_number(header.back().cells.back())) {
      notes.push_back("line " + std::to_string(header.back().line) +
                      " holds numbers, but is taken for a heading");
    }
  }

  char mark_of(std::size_t column) {
    return request_.decimal != '\0' ? request_.decimal : decimal_mark(preview_, column, lines_);
  }
  std::string place() const { return "line " + std::to_string(lines_.number()); }
  bool is_lone() const { return preview_.columns().size() == 1; }

  void rewind() {
    lines_.rewind();
    stray_.clear();
    empty_lines_ = gaps_ = 0;
    value_.reset();
    later_values_.clear();
    short_row_.clear();
  }

  std::string complaint(std::string_view cell, std::size_t column) const {
    return place() +
           (is_missing(cell) ? " has no value"
                             : " has " + excerpt(cell) + ", which is not a number,") +
           " in column " + std::to_string(column + 1);
  }

  bool repeats_header() const {
    return std::any_of(preview_.header().begin(), preview_.header().end(),
                       [&](const Preview::Row& row) { return row.text == lines_.text(); });
  }

  /// Sets `value_`, and `gaps_` to the samples that are missing before it. Rows of words
  /// are a footer, unless data follows.
  bool next_row() {
    const std::size_t lead = preview_.columns()[0];
    std::uint64_t passed = 0;
    while (lines_.next()) {
      if (lines_.number() < preview_.data().front().line || is_comment(lines_.text())) continue;
      split(lines_.text(), preview_.separator(), cells_);
      const std::string_view cell = cell_at(cells_, column_);
      if (cells_.empty() && (!is_lone() || lines_.text().find('"') == npos)) {
        ++passed;
        continue;
      }
      value_ = number_in(cell, decimal_);
      const bool is_led_by_words = lead == column_
                                       ? !value_ && content_of(cell) == Content::text
                                       : content_of(cell_at(cells_, lead)) == Content::text;
      if (is_led_by_words) {
        value_.reset();
        if (repeats_header()) continue;
        if (stray_.empty()) stray_ = complaint(cell_at(cells_, lead), lead);
        ++passed;
        continue;
      }
      check_row(cell, passed);
      if (!later_columns_.empty()) take_later_values();
      return true;
    }
    return false;
  }

  void check_row(std::string_view cell, std::uint64_t passed) {
    const bool fills = request_.gaps != Gaps::refuse;
    const bool is_timed = !time_.columns.empty();
    if (!stray_.empty() && (!fills || is_timed)) {
      throw std::runtime_error(
          stray_ +
          (is_timed ? "; if the data starts below it, --skip passes over lines" : gaps_advice));
    }
    stray_.clear();
    // A spreadsheet saves an empty row, and a lone column's empty cell, alike.
    if (!is_timed) {
      (fills ? gaps_ : empty_lines_) += passed * (fills ? later_columns_.size() + 1 : 1);
    }

    for (std::size_t i = preview_.width(); i < cells_.size(); ++i) {
      if (is_number(cells_[i])) {
        throw std::runtime_error(place() + " has " + std::to_string(cells_.size()) +
                                 " cells, but the rows before it have " +
                                 std::to_string(preview_.width()) +
                                 "; --separator or --decimal may settle that");
      }
    }
    value_ = checked(value_, cell, column_);
  }

  /// NaN for a gap that is to be filled.
  double checked(std::optional<double> value, std::string_view cell, std::size_t column) const {
    if (value && std::isinf(*value)) {
      throw std::runtime_error(place() + " has " + excerpt(cell) + ", which is infinite");
    }
    if (value) return *value;
    if (is_number(cell)) {
      throw std::runtime_error(place() + " has " + excerpt(cell) +
                               ", but its column's decimal mark is '" + decimal_ + "'");
    }
    if (request_.gaps == Gaps::refuse) {
      throw std::runtime_error(complaint(cell, column) + gaps_advice);
    }
    return NAN;
  }

  /// The rest of a wrapped row. Only the last row may be short.
  void take_later_values() {
    if (!short_row_.empty()) {
      if (request_.gaps == Gaps::refuse) throw std::runtime_error(short_row_ + gaps_advice);
      gaps_ += short_by_;
    }
    std::size_t count = later_columns_.size();
    while (count > 0 && is_missing(cell_at(cells_, later_columns_[count - 1]))) --count;
    short_by_ = later_columns_.size() - count;
    short_row_ = short_by_ > 0 ? complaint({}, later_columns_[count]) : "";
    later_values_.clear();
    for (const std::size_t column : std::span(later_columns_).first(count)) {
      const std::string_view cell = cell_at(cells_, column);
      later_values_.push_back(checked(number_in(cell, decimal_), cell, column));
    }
  }

  /// Dates such as 01/02/2024 are tried in both orders.
  void survey() {
    std::vector<Timeline> orders{{time_, false}};
    if (time_.form == TimeColumns::Form::stamp) orders.emplace_back(time_, true);
    for (rewind(); next_row();) {
      for (Timeline& order : orders) order.add(cells_, lines_.number());
    }
    if (!stray_.empty()) info().notes.push_back("the rows at its end are passed over: " + stray_);
    if (empty_lines_ > 0) {
      info().notes.push_back(counted(empty_lines_, "empty row") +
                             " passed over; --gaps takes such rows for missing values");
    }
    if (request_.rate) return;

    const bool month_first = !orders.front().fault().empty() && orders.back().fault().empty();
    const Timeline& time = month_first ? orders.back() : orders.front();
    if (!time.fault().empty()) throw std::runtime_error(time.fault() + rate_advice);
    std::string guessed_unit;
    if (time_.form != TimeColumns::Form::none) {
      guessed_unit = time.describe(info());
      SignalInfo other;
      if (orders.back().fault().empty()) orders.back().describe(other);
      if (other.rate && other.rate != info().rate) {
        throw std::runtime_error(
            "its dates step evenly whether the day or the month comes first; --rate gives the "
            "rate");
      }
      if (auto& rate = info().rate) *rate *= static_cast<double>(later_columns_.size() + 1);
      whole_time_ = time;
      time_so_far_.emplace(time_, month_first);
    }
    weigh_header_rate(guessed_unit);
    if (!info().rate && preview_.contents()[0] == Content::text &&
        heading_of(preview_, 0).is_time) {
      throw std::runtime_error("column 1 is named as a time, but holds " +
                               excerpt(cell_at(preview_.data().back().cells, 0)) + rate_advice);
    }
  }

  /// The header's figure is exact where the times are rounded, and tells the unit that they lack.
  void weigh_header_rate(const std::string& guessed_unit) {
    const auto stated = rate_in_header(preview_, decimal_);
    if (!stated) return;
    SignalInfo& found = info();
    const double thousands = std::log10(*stated / found.rate.value_or(*stated)) / 3;
    const bool lacks_unit = time_.form == TimeColumns::Form::number && !time_.heading.unit;
    const bool counts_rows = lacks_unit && found.rate == 1;
    const bool agrees = std::abs(thousands - (lacks_unit ? std::round(thousands) : 0)) < 1e-4;
    if (found.unit == "per year" || found.unit == "per day") return;
    if (!agrees && !counts_rows) {
      found.notes.push_back("its header gives the rate " + number_text(*stated) +
                            " Hz, but its times disagree, so they are used");
      return;
    }
    std::erase(found.notes, guessed_unit);
    found.rate = number_in(number_text(*stated, 12), '.');
    found.unit = "Hz";
  }

  SignalRequest request_;
  LineReader lines_;
  Preview preview_;
  std::size_t column_;
  TimeColumns time_;
  char decimal_ = '.';
  std::optional<Timeline> whole_time_, time_so_far_;
  Cells cells_;
  std::optional<double> value_;
  std::uint64_t gaps_ = 0, empty_lines_ = 0;
  std::string stray_;                       // the first of the rows of words since the last sample
  std::vector<std::size_t> later_columns_;  // of a wrapped series
  std::deque<double> later_values_;
  std::string short_row_;  // the complaint, should another follow it
  std::uint64_t short_by_ = 0;
};

}  // namespace

std::unique_ptr<Source> open_table(InputFile file, const SignalRequest& request) {
  if (request.channel && !request.column.empty()) {
    throw UsageError("--column and --channel both choose a signal; give one");
  }
  if (request.is_wrapped && (request.channel || !request.column.empty())) {
    throw UsageError(
        "--wrapped takes every column of values, so --column and --channel cannot choose one");
  }
  return std::make_unique<TableSource>(std::move(file), request);
}

}  // namespace cli
