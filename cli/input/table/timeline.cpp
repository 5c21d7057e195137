#include "cli/input/table/timeline.hpp"

#include <charconv>
#include <chrono>

namespace cli {
namespace {

using Form = Columns::Form;

/// A double does not hold the nanoseconds since 1970, so a whole `origin` is taken off first.
double number_since(double origin, std::string_view cell, char decimal) {
  const double number = number_in(cell, decimal);
  if (cell.size() < 16 || !(std::min(number, origin) > 1e8 && std::max(number, origin) < 9e18)) {
    return std::isinf(number) ? NAN : number - origin;
  }
  std::int64_t whole = 0;
  const std::string_view rest(std::from_chars(cell.begin(), cell.end(), whole).ptr, cell.end());
  const double part = rest.empty() ? 0 : number_in(rest, decimal);
  if (whole < 1000 || !(part < 1)) return number - origin;
  return static_cast<double>(whole - static_cast<std::int64_t>(origin)) + part;
}

double seconds_since(double origin, const Stamp& stamp, bool month_first) {
  if (stamp.year == 0) return stamp.seconds;
  const auto date = month_first ? std::chrono::year(stamp.year) / stamp.day / stamp.month
                                : std::chrono::year(stamp.year) / stamp.month / stamp.day;
  const auto days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  return date.ok() ? days * day - origin + stamp.seconds : NAN;
}

/// Unless they are lost rows that may be filled in. Advice that would mislead is not given.
void refuse_breaks(const Clock& clock, bool fills, const std::string& rate_flag) {
  if (std::isnan(clock.period())) refuse("the time runs backwards; ", rate_flag, " goes on");
  if (clock.drift > 0.015) refuse("the time drifts so far that no one --rate fits; resample it");
  if (clock.breaks.empty() || (fills && clock.can_fill())) return;
  const Clock::Step& step = clock.breaks[0];
  const std::size_t count = clock.breaks.size();
  std::string advice = clock.can_fill() ? "; --gaps interpolate fills lost rows" : "";
  const bool are_few = static_cast<double>(count) <= 1 + clock.rows / 1000;
  if (are_few) advice += "; " + rate_flag + " joins the rows as they stand";
  refuse("the time steps unevenly at line ", step.line,
         step.lost > 0 ? text(", after ", step.lost, " lost") : ", where it stops or goes back",
         count > 1 ? text(", and at ", counted(count - 1, "more line")) : "",
         advice.empty() ? "; resample it, or give --rate if only the times are wrong" : advice);
}

}  // namespace

Timeline::Timeline(const Layout& layout, Columns columns, char decimal)
    : columns_(std::move(columns)),
      counts_minutes_(columns_.heading.says("(m|mm|min) (ss|s|sec)") &&
                      !columns_.heading.says("hh?")) {
  double resolution = HUGE_VAL;
  for (const Layout::Row& row : layout.data()) {
    const std::string_view cell = cell_at(row.cells, columns_.time[0]);
    const auto decimals = cell.size() - 1 - std::min(cell.find_last_of(".,"), cell.size() - 1);
    const auto stamp = columns_.form >= Form::stamp ? stamp_of(row.cells) : std::nullopt;
    if (!stamp && !is_number(cell)) continue;
    if (std::isinf(resolution) && stamp) first_stamp_ = *stamp;
    if (std::isinf(resolution) && !stamp) origin_ = std::floor(number_in(cell, decimal));
    resolution = std::min(resolution, stamp ? stamp->resolution : std::pow(0.1, decimals));
  }
  if (first_stamp_.year != 0) origin_ = seconds_since(0, {first_stamp_.year}, false);
  if (!std::isfinite(origin_)) origin_ = 0;
  const bool is_exact = columns_.form == Form::counter || resolution > 60;  // as hours and days are
  for (Clock& clock : clocks_) clock.resolution = is_exact ? 0 : resolution;
}

std::optional<Stamp> Timeline::stamp_of(const Cells& cells) const {
  const std::size_t count = columns_.time.size();
  const auto cell = [&](std::size_t place) { return cell_at(cells, columns_.time[place]); };
  if (columns_.form == Form::calendar) {
    const auto part = [&](std::size_t i) { return number_in(cell(i), '.'); };
    auto stamp = stamp_in(text(part(0), "-", part(1), "-", count > 2 ? part(2) : 1));
    if (stamp && count > 3) stamp->seconds = (stamp->resolution = 3600) * part(3);
    return stamp;
  }
  std::optional<Stamp> stamp = stamp_in(cell(0));
  std::optional<Stamp> other = count > 1 ? stamp_in(cell(1)) : stamp;
  if (!stamp || !other) return std::nullopt;
  if (counts_minutes_ && stamp->resolution == 60) stamp->seconds /= 60, stamp->resolution = 1;
  if ((stamp->year == 0) == (other->year == 0)) return stamp;
  if (stamp->year == 0) std::swap(stamp, other);
  stamp->seconds += other->seconds;
  stamp->resolution = other->resolution;
  return stamp;
}

Times Timeline::times_of(const Cells& cells, char decimal) const {
  const std::string_view cell = cell_at(cells, columns_.time[0]);
  if (columns_.form < Form::stamp) return {number_since(origin_, cell, decimal), NAN};
  const auto stamp = columns_.time.size() > 1 || counts_minutes_ ? stamp_of(cells) : stamp_in(cell);
  if (!stamp) return {NAN, NAN};
  return {seconds_since(origin_, *stamp, false),
          stamp->may_swap ? seconds_since(origin_, *stamp, true) : NAN};
}

void Timeline::add(Times times, std::uint64_t line) {
  for (std::size_t order = 0; order < (first_stamp_.may_swap ? 2 : 1); ++order) {
    Clock& clock = clocks_[order];
    double time = (order == 0 ? times.first : times.second) + restarts_;
    // Counters start again, times of day pass midnight, and years of two digits pass a century.
    const double round = first_stamp_.year == 0 ? day : 100 * year;
    if (time < clock.last && clock.rows > 0 && columns_.form == Form::stamp) {
      time += round * std::round((clock.last - time) / round);
    } else if (time < clock.last && columns_.form == Form::counter && origin_ + times.first <= 1) {
      if (modulus_ == 0) modulus_ = clock.last + 1 - time;
      restarts_ += modulus_, time += modulus_;
    }
    std::isnan(time) ? void(++misfits_[order]) : clock.add(time, line);
  }
}

TimeUnit Timeline::find_unit(const Clock& clock, std::string& guess) const {
  const Heading& heading = columns_.heading;
  if (columns_.form != Form::number) {
    if (first_stamp_.year == 0 && clock.resolution == 60 && !heading.says("hh?")) guess = "h:mm";
    return first_stamp_.year != 0 && clock.period() > 0.99 * day ? TimeUnit{1, year} : TimeUnit{};
  }
  if (heading.unit) {
    if (heading.is_unit_guessed) guess = number_text(heading.unit->seconds) + " s to a unit";
    return *heading.unit;
  }
  if (heading.is_date() && origin_ > 20000 && origin_ + clock.last < 80000) {
    guess = "a spreadsheet's dates, which count days";
    return {day, clock.period() > 0.99 ? year : 1};
  }
  guess = "the axis, since it rises; --column takes it for the signal";
  if (heading.is_named && !heading.may_be_time()) return {1, 0};
  // Times since 1970 show their unit by their size.
  for (const auto& [size, prefix] : {std::pair{1e-3, "milli"}, {1e-6, "micro"}, {1e-9, "nano"}}) {
    guess = text(prefix, "seconds");
    if (origin_ * size > 6e8 && origin_ * size < 4e9) return {size};
  }
  guess = "seconds";
  return {};
}

std::deque<Clock::Step> Timeline::finish(SignalInfo& info, const StatedRate& stated, bool fills) {
  for (Clock& clock : clocks_) clock.finish();
  const auto faults = [&](int i) { return std::pair(misfits_[i], clocks_[i].breaks.size()); };
  const int order = first_stamp_.may_swap && faults(1) < faults(0) ? 1 : 0;
  const Clock& clock = clocks_[order];
  const bool differ = std::abs(clocks_[0].period() / clocks_[1].period() - 1) > 1e-9;
  refuse_if(misfits_[order] > 0 || (faults(0) == faults(1) && differ),
            "its dates may have the day or the month first; --rate gives the rate");
  if (clock.rows < 2) return {};
  const Heading& heading = columns_.heading;
  const std::string column = text("column ", columns_.time[0] + 1, " ", excerpt(heading.name));
  std::string guess;
  const TimeUnit unit = find_unit(clock, guess);
  const double step = std::abs(clock.mean_step()) * unit.seconds;
  const double months = std::round(12 * step / year);
  const bool is_monthly = first_stamp_.year != 0 && months > 0 &&
                          std::abs(step - months * year / 12) <= 1.5 * day &&
                          (clock.longest > clock.shortest || months > 1);
  double hertz = is_monthly ? 12 / months / year : 1 / step;

  // The header's figure is exact where the times are rounded, and tells the unit that they lack.
  const bool is_counter = columns_.form == Form::counter;
  const bool is_bare = columns_.form <= Form::number && !heading.unit;
  const bool has_factor = is_bare && heading.has_factor && heading.may_be_time();
  const bool has_none = is_counter || has_factor || step == 0 || (is_bare && step == 1);
  const double thousands = std::log10(stated.hertz.value_or(NAN) / hertz) / 3;
  const bool agrees = std::abs(thousands - (is_bare ? std::round(thousands) : 0)) < 1e-4;
  const bool takes_stated = stated.hertz && unit.per <= 1 && (has_none || agrees);
  if (takes_stated) hertz = stated.hertz.value_or(0);
  refuse_if(has_factor && !takes_stated, "the unit of ", column, " has a factor that is not ",
            "understood; its step is ", step, ", and --rate takes 1 over that step in seconds");
  if (std::isinf(hertz)) refuse("the time in ", column, " never changes; --rate gives the rate");
  hertz *= static_cast<double>(columns_.signal.size());
  const bool is_known = takes_stated || (!is_counter && unit.per > 0);
  std::string flag = "--rate " + (is_known ? number_text(hertz, 9) : "HZ");
  if (is_known && !takes_stated && !guess.empty()) flag += " (for " + guess + ')';
  if (step > 0) refuse_breaks(clock, fills, flag);

  info.note_if(is_counter && (!heading.is_named || restarts_ > 0), column, " numbers the rows");
  info.note_if(!takes_stated && !guess.empty(), column, " has no known time unit: taken as ",
               guess);
  info.note_if(!takes_stated && stated.hertz && unit.per <= 1, "its header gives the rate ",
               stated.hertz.value_or(0), " Hz, but its times disagree, so they are used");
  info.note_if(has_none && !stated.doubt.empty(), stated.doubt);
  const bool is_coarse = clock.most_rows > 1 || clock.longest > 1.9 * clock.shortest;
  info.note_if(is_coarse || (!is_monthly && clock.longest > 1.001 * clock.shortest),
               "the time's steps vary, and their mean gives the rate",
               is_coarse ? "; a lost row may go unseen" : "");
  const std::string rate = number_text(hertz * std::max(unit.per, 1.0), 12);  // without the noise
  if (takes_stated || !is_counter) info.rate = std::strtod(rate.c_str(), nullptr);
  if (unit.per == 0 && !takes_stated) info.unit = "per unit of the first column";
  if (unit.per > 1) info.unit = unit.per == day ? "per day" : "per year";
  return step > 0 ? clock.breaks : std::deque<Clock::Step>();
}

}  // namespace cli
