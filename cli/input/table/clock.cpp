#include "cli/input/table/timeline.hpp"

namespace cli {
namespace {

constexpr std::size_t steps_at_once = 4096, overlap = 512, most_breaks = 1 << 16;
constexpr double least_shift = 0.6;  // of a step

double excess(const Clock::Step& step, double period) {
  return step.is_break ? 0 : step.time - step.rows * period;
}

}  // namespace

void Clock::add(double time, std::uint64_t line) {
  const auto row = static_cast<std::uint64_t>(rows++);
  if (row == 0) first = last = time;
  const std::uint64_t blamed = open_.rows > 1 ? open_.line : line;
  const bool goes_back = (last - time) * rows > std::max(last - first, 0.0) / 2;
  if (time != last) steps_.push_back({time - last, open_.rows, blamed, row, goes_back});
  open_ = {0, time != last ? 1 : open_.rows + 1, line, 0};
  last = time;
  if (steps_.size() < steps_at_once) return;
  judge(steps_at_once - neighbours);
  steps_.erase(steps_.begin(), steps_.end() - overlap);
  judged_ = overlap - neighbours;
}

void Clock::finish() {
  judge(steps_.size());
  if (open_.rows > (most_rows > 1 ? 2 * most_rows : 1)) note_break(open_);
}

double Clock::mean_step() const {
  const bool is_whole = std::isnan(period()) || (can_fill() && most_rows == 1);
  return is_whole ? (last - first) / (rows - 1 + (can_fill() ? lost_ : 0)) : period();
}

void Clock::note_break(Step step) {
  step.lost = std::round(step.time * sum_.rows / sum_.time - step.rows);
  lost_ += step.lost > 0 && breaks.size() < most_breaks ? step.lost : HUGE_VAL;
  longest_loss_ = std::max(longest_loss_, step.lost);
  if (breaks.size() < most_breaks) breaks.push_back(step);
}

/// Compares the least late of the times on either side of a step.
bool Clock::lasts(std::size_t step, double period, double tick) const {
  double before = 0, after = 0, back = 0, on = 0;
  for (std::size_t i = 1; i <= reach(); ++i) {
    if (i <= step) before = std::min(before, back -= excess(steps_[step - i], period));
    if (step + i < steps_.size()) after = std::min(after, on += excess(steps_[step + i], period));
  }
  const double own = excess(steps_[step], period);
  return std::copysign(1, own) * (own + after - before) > least_shift * tick;
}

/// Among the long steps, or with a `sign` of -1 the short ones.
bool Clock::find_breaks(std::size_t end, double sign) {
  double count = 0, earliest = 0, odd_count = 0, odd_sum = 0;
  sum_ = {};
  for (const Step& step : steps_) {
    if (!step.is_break) sum_.time += step.time, sum_.rows += step.rows, ++count;
  }
  const double period = sum_.time / sum_.rows;
  const double tick = sum_.time / count;
  for (const Step& step : steps_) {
    const double late = excess(step, period);
    earliest = std::max(earliest, -late);
    if (sign * late > tick / 2) ++odd_count, odd_sum += late;
  }

  const bool is_unbroken = breaks.empty() && count == static_cast<double>(steps_.size());
  bool has_found = false;
  for (std::size_t i = judged_; i < end && count > 1 && odd_count > 0; ++i) {
    Step& step = steps_[i];
    const double late = excess(step, period);
    if (sign * late <= tick / 2) continue;
    const double needed = std::min(0.4 * late, (late > 2 * tick ? 0.9 : 0.5) * tick);
    const bool is_made_up = late < least_shift * tick || earliest > needed;
    const bool is_rounded = late < resolution && is_unbroken;
    // Rounding and bursts make many odd steps alike, which at either end may never be made up for.
    if (odd_count >= 5 && late / odd_sum < 1.5 / odd_count && (is_made_up || is_rounded)) {
      const bool is_inside = i >= reach() && i + reach() < steps_.size();
      step.is_break = is_inside && lasts(i, period, std::max(tick, late / 3));
    } else {
      const double rest = sum_.time - step.time;
      step.is_break = !is_made_up || lasts(i, rest / (sum_.rows - step.rows), rest / (count - 1));
    }
    has_found = has_found || step.is_break;
  }
  return has_found;
}

void Clock::judge(std::size_t end) {
  // A coarse clock's first time began before the first row.
  if (judged_ == 0 && end > 2 && steps_[0].rows < std::min(steps_[1].rows, steps_[2].rows) &&
      std::abs(steps_[0].time / steps_[1].time - 1) < 0.5) {
    steps_[judged_++].is_break = true;
  }
  // Each break that is found sharpens the period.
  for (int round = 0; round < 16 && (find_breaks(end, 1) || find_breaks(end, -1));) ++round;
  const double expected = (even_.time + sum_.time) / (even_.rows + sum_.rows);
  double stray = 0, farthest = 0;
  for (Step& step : std::span(steps_).first(end).subspan(judged_)) {
    if (step.is_break) note_break(step);
    if (step.is_break) continue;
    even_.time += step.time;
    even_.rows += step.rows;
    shortest = std::min(shortest, step.time);
    longest = std::max(longest, step.time);
    most_rows = std::max(most_rows, step.rows);
    farthest = std::max(farthest, std::abs(stray += excess(step, expected)));
  }
  const double jitter = std::max(3 * (longest - shortest), most_rows * expected / 2);
  drift = std::max(drift, (farthest - jitter) / sum_.time);
}

}  // namespace cli
