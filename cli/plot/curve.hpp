// What a plot of a spectrum shows, in the terminal or on a page.
#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace cli {

/// From values to places.
struct Scale {
  double low, high, from, to;
  bool is_log = false;

  double operator()(double value) const {
    return from + (to - from) * (is_log ? std::log(value / low) / std::log(high / low)
                                        : (value - low) / (high - low));
  }
};

/// 1, 2 or 5 times a power of ten, so that at most `most` steps span the scale.
double round_step(const Scale& scale, int most);

struct Quantity {
  std::string title, name, unit;
  int decibels_per_decade;  ///< 0 on a linear axis

  /// As it is plotted. A NaN counts as 0.
  double level(double value) const;
  std::string label() const;
};

/// From its lowest frequency up, with at least two bins.
struct Curve {
  struct Mark {
    std::size_t bin;
    double frequency, value;  ///< as they are listed
  };

  /// A logarithmic axis has no place for 0 Hz.
  std::size_t first_plotted() const { return is_log_frequency && frequencies[0] == 0 ? 1 : 0; }
  double bin_width() const { return frequencies[1] - frequencies[0]; }

  /// Over the plotted bins, and `margin` bins more at each end.
  Scale frequency_scale(double from, double to, double margin = 0) const;

  /// For each of `cells` places from 0 on, its first bin and the end of its bins. A cell that
  /// holds none has the nearest.
  std::vector<std::pair<std::size_t, std::size_t>> bins_across(const Scale& scale,
                                                               std::size_t cells) const;

  /// The levels that a plot must span: in decibels, at most `widest` of them.
  std::pair<double, double> range(double widest) const;

  std::vector<double> frequencies;
  std::string frequency_unit;
  bool is_log_frequency;
  Quantity quantity;
  std::string source, settings;
  std::vector<double> values{};
  std::vector<Mark> marks{};  ///< strongest first
};

/// Of more peaks than this, a plot marks the strongest.
constexpr std::size_t most_marks = 10;

}  // namespace cli
