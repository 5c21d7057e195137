#include "cli/plot/curve.hpp"

#include <algorithm>

#include "cli/wording.hpp"

namespace cli {

double round_step(const Scale& scale, int most) {
  const double least = (scale.high - scale.low) / most;
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

double Quantity::level(double value) const {
  return decibels_per_decade == 0 ? std::fmax(value, 0)
                                  : decibels_per_decade * std::log10(std::fmax(value, 1e-300));
}

std::string Quantity::label() const {
  if (decibels_per_decade == 0) return with_unit(name, unit);
  return with_unit(name, unit.empty() ? "dB" : "dB re 1 " + unit);
}

Scale Curve::frequency_scale(double from, double to, double margin) const {
  return {frequencies[first_plotted()] - margin * bin_width(),
          frequencies.back() + margin * bin_width(), from, to, is_log_frequency};
}

std::vector<std::pair<std::size_t, std::size_t>> Curve::bins_across(const Scale& scale,
                                                                    std::size_t cells) const {
  std::vector<std::pair<std::size_t, std::size_t>> found;
  const auto place = [&](std::size_t bin) { return scale(frequencies[bin]); };
  for (std::size_t next = first_plotted(); found.size() < cells;) {
    const double middle = static_cast<double>(found.size()) + 0.5;
    const std::size_t first = next;
    while (next < frequencies.size() && place(next) < middle + 0.5) ++next;
    const bool takes_earlier =
        next == frequencies.size() ||
        (next > first_plotted() && middle - place(next - 1) < place(next) - middle);
    const std::size_t nearest = takes_earlier ? next - 1 : next;
    found.push_back(first < next ? std::pair(first, next) : std::pair(nearest, nearest + 1));
  }
  return found;
}

std::pair<double, double> Curve::range(double widest) const {
  double lowest = INFINITY;
  double highest = -INFINITY;
  for (std::size_t bin = first_plotted(); bin < values.size(); ++bin) {
    highest = std::max(highest, quantity.level(values[bin]));
    // With the mean removed, 0 Hz may lie far below all else.
    if (frequencies[bin] != 0) lowest = std::min(lowest, quantity.level(values[bin]));
  }
  if (quantity.decibels_per_decade == 0) return {0, highest > 1e-300 ? highest : 1};
  return {std::max(lowest, highest - widest), highest};
}

}  // namespace cli
