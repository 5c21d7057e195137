#include "dispatch/cost/curve.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace crossfft::dispatch {

Curve::Curve(const Formula& formula) {
  // Less is all overhead, and more is all throughput.
  constexpr std::size_t first = 11;
  constexpr std::size_t last = 29;
  for (std::size_t octave = first; octave < seconds_.size(); ++octave) {
    seconds_[octave] = octave <= last ? formula(static_cast<double>(Index{1} << octave))
                                      : 2 * seconds_[octave - 1];
  }
  std::fill_n(seconds_.begin(), first, seconds_[first]);
}

Curve::Curve(const Series& series) {
  std::vector<double> sizes;
  std::vector<double> rates;  // logarithms of the seconds for each byte
  for (std::size_t i = 0; i < series.bytes.size(); ++i) {
    sizes.push_back(std::log2(static_cast<double>(series.bytes[i])));
    rates.push_back(std::log2(series.seconds[i]) - sizes.back());
  }
  // These families' lengths suit an engine by luck, so they are smoothed.
  const Family family = series.key.family;
  const bool is_ragged =
      family == Family::smooth || family == Family::prime || family == Family::smooth_grid;
  const std::vector<double> raw = rates;
  for (std::size_t i = 1; is_ragged && i + 1 < raw.size(); ++i) {
    rates[i] = (raw[i - 1] + raw[i] + raw[i + 1]) / 3;
  }

  for (std::size_t octave = 0; octave < seconds_.size(); ++octave) {
    const double size = std::max(static_cast<double>(octave), sizes.front());
    const auto above = static_cast<std::size_t>(std::upper_bound(sizes.begin(), sizes.end(), size) -
                                                sizes.begin());
    const std::size_t below = above - 1;
    const double slope =
        above < sizes.size() ? (rates[above] - rates[below]) / (sizes[above] - sizes[below]) : 0;
    seconds_[octave] = std::exp2(size + rates[below] + slope * (size - sizes[below]));
  }
}

Curve::Curve(const Series& series, const Curve& outside) : Curve(series) {
  const double below = series.seconds.front() / outside(series.bytes.front());
  const double above = series.seconds.back() / outside(series.bytes.back());
  for (std::size_t octave = 0; octave < seconds_.size(); ++octave) {
    const std::uint64_t bytes = std::uint64_t{1} << octave;
    if (std::cmp_less(bytes, series.bytes.front())) {
      seconds_[octave] = below * outside.seconds_[octave];
    } else if (std::cmp_greater(bytes, series.bytes.back())) {
      seconds_[octave] = above * outside.seconds_[octave];
    }
  }
}

}  // namespace crossfft::dispatch
