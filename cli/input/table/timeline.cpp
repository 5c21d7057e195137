#include "cli/input/table/timeline.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "cli/wording.hpp"

namespace cli {
namespace {

using Form = TimeColumns::Form;

constexpr double day_seconds = 86400;
constexpr double year_days = 365.25;
// Steps rounded to 2 and 3 units pass; a lost row, which doubles a step, does not.
constexpr double most_step_ratio = 1.6;

std::chrono::year_month_day date_of(const Stamp& stamp) {
  return std::chrono::year(stamp.year) / stamp.month / stamp.day;
}

/// What the preview shows of a column of numbers.
struct Trend {
  Trend(const Preview& preview, std::size_t column, bool is_dated) {
    std::optional<double> last;
    std::size_t steps = 0;
    std::size_t rising = 0;
    std::size_t ones = 0;
    const bool has_commas =
        std::any_of(preview.data().begin(), preview.data().end(), [&](const Preview::Row& row) {
          return !number_in(cell_at(row.cells, column), '.') &&
                 number_in(cell_at(row.cells, column), ',');
        });
    for (const Preview::Row& row : preview.data()) {
      const std::string_view cell = cell_at(row.cells, column);
      const auto value = row.is_comment ? std::nullopt : number_in(cell, has_commas ? ',' : '.');
      if (!value) continue;
      const auto stamp =
          (cell.size() == 8 || (cell.size() == 6 && is_dated)) && *value == std::floor(*value)
              ? stamp_in(cell)
              : std::nullopt;
      are_dates =
          are_dates && stamp && stamp->year >= 1500 && stamp->year <= 2500 && date_of(*stamp).ok();
      are_years = are_years && *value >= 1500 && *value <= 2200;
      if (last) {
        ++steps;
        rising += *value > *last ? 1 : 0;
        ones += *value == *last + 1 ? 1 : 0;
      }
      last = value;
    }
    // A few faults do not make it a signal; they are reported.
    rises = steps > 0 && 10 * rising >= 9 * steps;
    counts = steps > 0 && 10 * ones >= 9 * steps;
  }

  bool rises, counts;
  bool are_dates = true, are_years = true;
};

}  // namespace

TimeColumns find_time(const Preview& preview, std::optional<std::size_t> signal) {
  constexpr std::size_t most_leading = 16;
  std::vector<std::size_t> columns = preview.columns();
  std::erase_if(columns, [&](std::size_t i) { return i == signal; });
  if (preview.columns().size() < 2 || columns.empty()) return {};
  if (columns.size() > most_leading) columns.erase(columns.begin() + most_leading, columns.end());

  TimeColumns time;
  const auto is_stamp = [&](std::size_t i) { return preview.contents()[i] == Content::stamp; };
  const auto part = [&](std::size_t place) {
    return place < columns.size() ? heading_of(preview, columns[place]).calendar_part : "";
  };
  for (std::size_t place = 0; place < columns.size(); ++place) {
    const std::size_t column = columns[place];
    const Heading heading = heading_of(preview, column);
    const Trend trend(preview, column, heading.is_date || heading.calendar_part == "month");
    const bool is_first = column == preview.columns()[time.counters.size()];
    const bool holds_dates =
        is_stamp(column) ||
        (trend.are_dates && (is_first || heading.is_time) && !heading.is_counter);
    if (holds_dates) {
      time = {Form::stamp, {column}, time.counters, heading};
      if (place + 1 < columns.size() && is_stamp(columns[place + 1])) {
        time.columns.push_back(columns[place + 1]);
      }
      return time;
    }
    if (part(place) == "year" && part(place + 1) == "month") {
      const auto start = columns.begin() + static_cast<std::ptrdiff_t>(place);
      return {Form::calendar,
              {start, start + (part(place + 2) != "day" ? 2 : (part(place + 3) == "hour" ? 4 : 3))},
              time.counters};
    }
    const bool is_yearly = !heading.unit && !heading.is_counter && trend.are_years && trend.rises &&
                           (heading.is_date || (!heading.is_named && trend.counts));
    const bool is_counter =
        trend.counts && !is_yearly && !heading.unit && (heading.is_counter || !heading.is_named);
    if (is_first && is_counter && time.counters.empty()) {
      time.counters.push_back(column);
    } else if ((is_first && trend.rises &&
                (time.counters.empty() || heading.may_be_time || heading.unit)) ||
               (heading.is_time && is_first) ||
               ((heading.is_time || heading.calendar_part == "year") && trend.rises)) {
      time = {Form::number, {column}, time.counters, heading};
      if (is_yearly) time.heading.unit = {1, "per year"};
      return time;
    }
  }
  if (!time.counters.empty()) time = {Form::counter, time.counters};
  return time;
}

/// From the first date's midnight, so that a double keeps the fractions of a second.
std::optional<double> Timeline::seconds_of(Stamp stamp) {
  if (stamp.year == 0) {
    const double days_passed =
        rows_ > 0 ? std::max(std::round((last_ - stamp.seconds) / day_seconds), 0.0) : 0;
    months_ = -1;
    return stamp.seconds + days_passed * day_seconds;
  }
  if (stamp.may_swap && month_first_) std::swap(stamp.month, stamp.day);
  if (stamp.is_short_year && rows_ > 0 && stamp.year < last_stamp_.year - 50) stamp.year += 100;
  if (!date_of(stamp).ok()) return std::nullopt;
  const std::int64_t day = std::chrono::sys_days(date_of(stamp)).time_since_epoch().count();
  if (rows_ == 0) first_day_ = day;

  const int months = 12 * (stamp.year - last_stamp_.year) + stamp.month - last_stamp_.month;
  const bool keeps_day = stamp.day == last_stamp_.day || std::min(stamp.day, last_stamp_.day) >= 28;
  if (rows_ > 0) {
    months_ = keeps_day && months > 0 && (rows_ == 1 || months == months_) ? months : -1;
  }
  last_stamp_ = stamp;
  return static_cast<double>(day - first_day_) * day_seconds + stamp.seconds;
}

std::optional<double> Timeline::time_of(const Cells& cells) {
  const auto cell = [&](std::size_t place) { return cell_at(cells, columns_.columns[place]); };
  if (columns_.form == Form::calendar) {
    const auto part = [&](std::size_t place, double most) {
      const double value =
          place < columns_.columns.size() ? number_in(cell(place), '.').value_or(0) : 1;
      return value >= 1 && value <= most ? static_cast<int>(value) : 0;
    };
    Stamp stamp{part(0, 9999), part(1, 12), part(2, 31)};
    if (columns_.columns.size() > 3) stamp.seconds = 3600 * number_in(cell(3), '.').value_or(NAN);
    return stamp.year > 0 ? seconds_of(stamp) : std::nullopt;
  }
  if (columns_.form != Form::stamp) return number_in(cell(0), columns_.decimal);
  std::optional<Stamp> stamp = stamp_in(cell(0));
  std::optional<Stamp> other = columns_.columns.size() > 1 ? stamp_in(cell(1)) : Stamp{};
  if (!stamp || !other) return std::nullopt;
  if (columns_.heading.counts_minutes && stamp->lacks_seconds) stamp->seconds /= 60;
  if (stamp->year == 0) std::swap(stamp, other);
  if (stamp->year == 0 || other->year == 0) stamp->seconds += other->seconds;
  return seconds_of(*stamp);
}

void Timeline::add(const Cells& cells, std::uint64_t line) {
  if (!fault_.empty() || columns_.form == Form::none) return;
  const auto time = time_of(cells);
  if (!time || !std::isfinite(*time)) {
    fault_ = "line " + std::to_string(line) + " has " +
             excerpt(cell_at(cells, columns_.columns[0])) + " for its time";
    return;
  }
  const Interval step{*time - last_, line};
  if (rows_ == 0) first_ = *time;
  if (rows_ == 1 || step.size < shortest_.size) shortest_ = step;
  if (rows_ == 1 || step.size > longest_.size) longest_ = step;
  last_ = *time;
  ++rows_;
}

std::string Timeline::fault() const {
  if (columns_.form == Form::number && columns_.heading.has_factor) {
    return "the unit of its time has a factor, which is not understood";
  }
  if (!fault_.empty() || rows_ < 2 ||
      (shortest_.size > 0 && longest_.size <= most_step_ratio * shortest_.size)) {
    return fault_;
  }
  if (longest_.size < 0) return "the time runs backwards";
  const bool blames_longest =
      shortest_.size > 0 && longest_.size / mean_step() >= mean_step() / shortest_.size;
  return "the time steps unevenly at line " +
         std::to_string((blames_longest ? longest_ : shortest_).line);
}

bool Timeline::is_adrift(const Timeline& whole) const {
  return rows_ > 1 &&
         !(std::abs(last_ - first_ - whole.mean_step() * static_cast<double>(rows_ - 1)) <
           whole.mean_step() / 2);
}

std::string Timeline::describe(SignalInfo& info) const {
  std::string guess;
  if (rows_ < 2 || columns_.form == Form::counter) return guess;
  TimeUnit unit{1, "Hz"};
  const Heading& heading = columns_.heading;
  const std::string column = "column " + std::to_string(columns_.columns[0] + 1);
  if (columns_.form != Form::number) {
    const bool is_dated = last_stamp_.year != 0 && mean_step() > 0.99 * day_seconds;
    if (is_dated) unit = {1 / (year_days * day_seconds), "per year"};
  } else if (heading.unit) {
    unit = *heading.unit;
  } else if (heading.is_date && first_ > 20000 && last_ < 80000) {
    unit = mean_step() > 0.99 ? TimeUnit{1 / year_days, "per year"} : TimeUnit{day_seconds, "Hz"};
    info.notes.push_back(column + " is taken as a spreadsheet's dates, which count days");
  } else if (heading.is_named && !heading.is_time && !heading.may_be_time) {
    unit.frequency = "per unit of the first column";
  } else {
    // Times since 1970 show their unit by their size.
    const auto is_recent = [&](double size) { return first_ * size > 6e8 && first_ * size < 4e9; };
    const char* name = "seconds";
    for (const auto& [size, word] :
         {std::pair{1e-3, "milliseconds"}, {1e-6, "microseconds"}, {1e-9, "nanoseconds"}}) {
      if (is_recent(size)) std::tie(unit.size, name) = std::pair(size, word);
    }
    guess = info.notes.emplace_back(column + " names no unit, and is taken as " + name);
  }
  const double rate = months_ > 0 ? 12.0 / months_ : 1 / (mean_step() * unit.size);
  info.rate = number_in(number_text(rate, 12), '.');  // without the noise of the subtraction
  info.unit = unit.frequency;
  if (months_ <= 0 && longest_.size > 1.02 * shortest_.size) {
    info.notes.push_back("the time's steps vary by " +
                         number_text(100 * (longest_.size - shortest_.size) / mean_step(), 2) +
                         "%, and their mean gives the rate");
  }
  return guess;
}

}  // namespace cli
