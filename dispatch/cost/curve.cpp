#include "dispatch/cost/curve.hpp"

#include <algorithm>
#include <cmath>

#include "core/system/failure.hpp"

namespace crossfft::dispatch {
namespace {

const Series& series_of(const Profile& profile, const Series::Key& key) {
  const auto found = std::find_if(profile.series.begin(), profile.series.end(),
                                  [&](const Series& series) { return series.key == key; });
  if (found == profile.series.end()) {
    core::refuse("it is damaged: a series for the route ", name_of(key.route), " is missing");
  }
  return *found;
}

}  // namespace

Curve::Curve(const Series& series, bool ragged) {
  std::vector<double> sizes;
  std::vector<double> rates;  // logarithms of the seconds for each byte
  for (std::size_t i = 0; i < series.bytes.size(); ++i) {
    sizes.push_back(std::log2(static_cast<double>(series.bytes[i])));
    rates.push_back(std::log2(series.seconds[i]) - sizes.back());
  }
  const std::vector<double> raw = rates;
  for (std::size_t i = 1; ragged && i + 1 < raw.size(); ++i) {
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

Curve::Curve(const Profile& profile, const Series::Key& key)
    : Curve(series_of(profile, key), key.family == Family::smooth || key.family == Family::prime ||
                                         key.family == Family::smooth_grid) {}

}  // namespace crossfft::dispatch
