// What the pages of spectra share: the unit of their frequencies, and the places of their labels.
#pragma once

#include <algorithm>
#include <numeric>

#include "cli/plot/curve.hpp"
#include "cli/wording.hpp"

namespace cli {

/// Hertz with the prefix that keeps the labels short.
struct FrequencyUnit {
  explicit FrequencyUnit(const Curve& curve)
      : name(curve.frequency_unit), bin_width(curve.bin_width()) {
    const double highest = std::max(-curve.frequencies.front(), curve.frequencies.back());
    for (const char* const prefixed : {"kHz", "MHz", "GHz"}) {
      if (curve.frequency_unit != "Hz" || highest < (curve.is_log_frequency ? 1e5 : 1e4) * size) {
        break;
      }
      size *= 1000;
      name = prefixed;
    }
  }

  std::string label() const { return with_unit("frequency", name); }
  std::string text(double frequency) const {
    return frequency_text(frequency / size, 10 * bin_width / size);
  }
  Scale of(const Scale& hertz) const {
    return {hertz.low / size, hertz.high / size, hertz.from, hertz.to, hertz.is_log};
  }

  double size = 1;
  std::string name;
  double bin_width;
};

/// Where to label the marks along a scale: at least `gap` apart, and in the order of their
/// frequencies, so that the lines to them do not cross.
inline std::vector<double> label_places(const Curve& curve, const Scale& scale, double gap) {
  std::vector<std::size_t> order(std::min(curve.marks.size(), most_marks));
  std::iota(order.begin(), order.end(), 0);
  const auto wanted = [&](std::size_t rank) {
    return scale(curve.frequencies[curve.marks[rank].bin]);
  };
  std::ranges::sort(order, {}, wanted);

  // Labels that would touch form a run, which is centred on its marks.
  struct Run {
    double sum, count, start;
  };
  const auto [least, most] = std::minmax(scale.from, scale.to);
  std::vector<Run> runs;
  for (const std::size_t rank : order) {
    Run run{wanted(rank), 1, wanted(rank)};
    while (!runs.empty() && runs.back().start + runs.back().count * gap > run.start) {
      run.sum += runs.back().sum;
      run.count += runs.back().count;
      const double length = (run.count - 1) * gap;
      run.start = std::clamp(run.sum / run.count - length / 2, least, most - length);
      runs.pop_back();
    }
    runs.push_back(run);
  }
  std::vector<double> places(order.size());
  auto next = order.begin();
  for (const Run& run : runs) {
    for (int i = 0; i < run.count; ++i) places[*next++] = run.start + i * gap;
  }
  return places;
}

}  // namespace cli
