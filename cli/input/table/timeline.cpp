#include "cli/input/table/timeline.hpp"

#include <charconv>
#include <chrono>

namespace cli {
namespace {

using Form = Columns::Form;

constexpr double day_seconds = 86400;
constexpr double year_days = 365.25;

}  // namespace

Timeline::Timeline(const Columns& columns, bool month_first)
    : columns_(columns),
      month_first_(month_first),
      counts_minutes_(columns_.heading.says("(m|mm|min) (ss|s|sec)") &&
                      !columns_.heading.says("h|hh")) {}

std::optional<double> Timeline::number_of(std::string_view cell, char decimal) {
  const std::optional<double> number = number_in(cell, decimal);
  if (!number) return number;
  if (clock.rows < 100) {
    const std::size_t decimals = cell.size() - std::min(cell.find(decimal), cell.size() - 1) - 1;
    clock.resolution = std::min(clock.resolution, std::pow(0.1, decimals));
  }
  long double exact = *number;
  // A double does not hold the nanoseconds since 1970.
  if (std::int64_t whole = 0; cell.size() > 15 && *number > 1e8 && *number < 9e18) {
    const std::string_view rest(std::from_chars(cell.begin(), cell.end(), whole).ptr, cell.end());
    const double fraction = rest.empty() ? 0 : number_in(rest, decimal).value_or(NAN);
    if (whole > 100000000 && fraction < 1) exact = static_cast<long double>(whole) + fraction;
  }
  if (clock.rows == 0) origin_ = exact;
  // A counter may start again.
  const bool wraps = columns_.form == Form::counter && exact <= 1 && exact - origin_ < clock.last;
  if (wraps) origin_ = exact - clock.last - 1;
  return static_cast<double>(exact - origin_);
}

std::optional<double> Timeline::seconds_of(const Cells& cells) {
  const std::size_t count = columns_.time.size();
  const auto cell = [&](std::size_t place) { return cell_at(cells, columns_.time[place]); };
  const auto part = [&](std::size_t place, double most) {
    const double value = place < count ? number_in(cell(place), '.').value_or(-1) : 1;
    return value >= 0 && value <= most ? static_cast<int>(value) : -1;
  };
  std::optional<Stamp> stamp;
  if (columns_.form == Form::calendar) {
    stamp = {part(0, 9999),
             part(1, 12),
             part(2, 31),
             false,
             count > 3 ? 3600 * number_in(cell(3), '.').value_or(NAN) : 0,
             0};
  } else if ((stamp = stamp_in(cell(0))) && counts_minutes_ && stamp->resolution == 60) {
    stamp = {.seconds = stamp->seconds / 60, .resolution = 1};
  }
  if (count > 1 && columns_.form == Form::stamp) {
    std::optional<Stamp> other = stamp_in(cell(1));
    if (!stamp || !other) return std::nullopt;
    if (stamp->year == 0 && other->year != 0) std::swap(stamp, other);
    if (stamp->year != 0 && other->year == 0)
      stamp->seconds += other->seconds, stamp->resolution = other->resolution;
  }
  if (!stamp || stamp->year < 0) return std::nullopt;
  clock.resolution = std::min(clock.resolution, stamp->resolution);
  if (stamp->year == 0) {  // it may pass midnight
    return stamp->seconds +
           day_seconds * std::max(std::round((clock.last - stamp->seconds) / day_seconds), 0.0);
  }
  if (stamp->may_swap && month_first_) std::swap(stamp->month, stamp->day);
  if (stamp->year + 50 < last_stamp_.year)
    stamp->year += 100;  // two digits have passed strptime's pivot
  const auto date = std::chrono::year(stamp->year) / stamp->month / stamp->day;
  if (!date.ok()) return std::nullopt;
  const double midnight =
      day_seconds * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  if (clock.rows == 0) origin_ = midnight, last_stamp_ = *stamp;
  is_monthly_ =
      is_monthly_ && (stamp->day == last_stamp_.day || std::min(stamp->day, last_stamp_.day) >= 28);
  last_stamp_ = *stamp;
  return static_cast<double>(midnight - origin_) + stamp->seconds;
}

bool Timeline::add(const Cells& cells, std::uint64_t line, char decimal) {
  const auto time = columns_.form >= Form::stamp
                        ? seconds_of(cells)
                        : number_of(cell_at(cells, columns_.time[0]), decimal);
  if (!time || !std::isfinite(*time)) return false;
  clock.add(*time, line);
  return true;
}

TimeUnit Timeline::find_unit(std::string& guess) const {
  const Heading& heading = columns_.heading;
  const double first = static_cast<double>(origin_);
  const bool is_daily =
      clock.period() > (columns_.form == Form::number ? 0.99 : 0.99 * day_seconds);
  if (columns_.form != Form::number) {
    if (last_stamp_.year == 0 && clock.resolution == 60 && !heading.says("h|hh"))
      guess = "hours and minutes";
    return last_stamp_.year != 0 && is_daily ? TimeUnit{1 / (year_days * day_seconds), "per year"}
                                             : TimeUnit{1, "Hz"};
  }
  if (const auto& unit = heading.unit) {
    if (heading.is_unit_guessed)
      guess = "a time in units of " + number_text(unit->size) + ' ' + time_unit_of(unit->frequency);
    return *unit;
  }
  if (heading.is_date() && first > 20000 && origin_ + clock.last < 80000) {
    guess = "a spreadsheet's dates, which count days";
    return is_daily ? TimeUnit{1 / year_days, "per year"} : TimeUnit{day_seconds, "Hz"};
  }
  guess = "the axis, since it rises; --column takes it for the signal";
  if (heading.is_named && !heading.may_be_time()) return {1, "per unit of the first column"};
  // Times since 1970 show their unit by their size.
  for (const auto& [size, word] : {std::pair{1e-3, "milli"}, {1e-6, "micro"}, {1e-9, "nano"}}) {
    guess = text(word, "seconds");
    if (first * size > 6e8 && first * size < 4e9) return {size, "Hz"};
  }
  guess = "seconds";
  return {1, "Hz"};
}

void Timeline::describe(SignalInfo& info, const StatedRate& stated, bool fills) const {
  const Heading& heading = columns_.heading;
  std::string guess;
  const TimeUnit unit = find_unit(guess);
  const bool is_counter = columns_.form == Form::counter;
  const std::string column = text("column ", columns_.time[0] + 1,
                                  heading.name.empty() ? "" : ' ' + excerpt(heading.name));
  const bool has_factor = columns_.form == Form::number && heading.has_factor &&
                          (heading.may_be_time() || heading.unit);
  if (has_factor && !stated.hertz) {
    refuse("the unit of ", column, " has a factor that is not understood; its step is ",
           number_text(clock.period()), ", and --rate takes 1 over that step in seconds");
  }
  double lost = 0;
  double longest = 0;
  for (const Clock::Step& step : clock.breaks) {
    lost += step.lost > 0 ? step.lost : HUGE_VAL;
    longest = std::max(longest, step.lost);
  }
  const bool can_fill = 2 * lost <= clock.rows && longest <= 1 + clock.rows / 10 &&
                        clock.breaks.size() < Clock::most_breaks;
  const double mean_period = (clock.last - clock.first) / (clock.rows - 1 + (can_fill ? lost : 0));
  const double period = can_fill && clock.most_rows == 1 ? mean_period : clock.period();
  const double months = std::round(period / day_seconds / year_days * 12);
  const bool is_monthly = is_monthly_ && last_stamp_.year != 0 && months > 0;
  double rate = is_monthly ? 12 / months : 1 / (period * unit.size);

  // The header's figure is exact where the times are rounded, and tells the unit that they lack.
  const double thousands = std::log10(stated.hertz.value_or(NAN) / rate) / 3;
  const bool lacks_unit =
      columns_.form == Form::number && (!heading.unit || heading.is_unit_guessed);
  const bool is_long = matches(unit.frequency, "year|day");
  const bool takes_stated = stated.hertz && !is_long &&
                            (is_counter || has_factor || std::isnan(period) ||
                             (lacks_unit && period == 1 && !heading.unit) ||
                             std::abs(thousands - (lacks_unit ? std::round(thousands) : 0)) < 1e-4);
  if (takes_stated) rate = stated.hertz.value_or(0);
  const auto flag = [&](double step) {
    const double size =
        matches(unit.frequency, "year") ? year_days * day_seconds : (is_long ? day_seconds : 1);
    return "--rate " +
           number_text(takes_stated ? rate : 1 / (std::abs(step) * unit.size * size), 9);
  };

  if (clock.last == clock.first && !takes_stated)
    refuse("the time in ", column, " never changes; --rate gives the rate");
  if (std::isnan(period) && clock.last < clock.first)
    refuse("the time runs backwards; ", flag(mean_period), " takes the rows as they stand");
  if (!clock.breaks.empty() && clock.last != clock.first && !(fills && can_fill)) {
    const Clock::Step& step = clock.breaks[0];
    const bool are_few = static_cast<double>(clock.breaks.size()) <= 1 + clock.rows / 1000;
    refuse(
        "the time steps unevenly at line ", step.line,
        step.lost > 0 ? ", after " + number_text(step.lost, 15) + " lost"
                      : (step.time < 0 ? ", where it goes back" : ", where it stands still"),
        clock.breaks.size() > 1 ? ", and at " + counted(clock.breaks.size() - 1, "more place") : "",
        can_fill ? "; --gaps interpolate fills lost rows" : "",
        are_few
            ? "; " + flag(clock.period()) + " joins the rows as they stand"
            : (can_fill ? ""
                        : "; split or resample it, or if only the times are wrong give --rate"));
  }
  if (clock.drift > 0.015) {
    refuse(
        "the time steps unevenly, and drifts so far that no one --rate fits; split or resample it");
  }
  if (!is_counter || takes_stated)
    info.rate = number_in(number_text(rate, 12), '.');  // without the noise of the subtraction
  info.unit = takes_stated ? "Hz" : unit.frequency;
  if (is_counter && (!heading.is_named || origin_ < 0)) {
    info.notes.push_back(column + " only numbers the rows" +
                         (origin_ < 0 ? ", and starts again" : ""));
  }
  if (!is_counter && !takes_stated && !guess.empty()) {
    info.notes.push_back(column + " names no unit that is understood, and is taken as " + guess);
  }
  if (stated.hertz && !takes_stated && !is_long) {
    info.notes.push_back("its header gives the rate " + number_text(*stated.hertz) +
                         " Hz, but its times disagree, so they are used");
  }
  if (!stated.doubt.empty() && (is_counter || (takes_stated && period == 1)))
    info.notes.push_back(stated.doubt);
  if (clock.most_rows > 1) {
    info.notes.push_back(
        "up to " + number_text(clock.most_rows) +
        " rows share a time, so a lost one may go unseen; their mean step gives the rate");
  } else if (!is_monthly && clock.longest > 1.001 * clock.shortest) {
    info.notes.push_back("the time's steps vary by " +
                         number_text(100 * (clock.longest - clock.shortest) / period, 2) +
                         "%, and their mean gives the rate");
  }
}

}  // namespace cli
