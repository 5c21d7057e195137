// Plots, as the text of a terminal or the bytes of a PNG or SVG file.
#pragma once

#include <span>

#include "cli/plot/curve.hpp"

namespace cli {

struct Crossover;

/// A spectrogram in bounded memory. A cell holds the mean over its segments of its strongest bin.
class Picture {
 public:
  /// For segments with that curve's frequencies.
  explicit Picture(const Curve& axes);

  void add(std::span<const double> segment);

  std::size_t rows() const { return rows_.size(); }
  std::size_t columns() const { return sums_.size() / rows(); }
  std::size_t segments() const { return segments_; }
  std::size_t segments_per_column() const { return per_column_; }
  double value(std::size_t column, std::size_t row) const;

 private:
  std::vector<std::pair<std::size_t, std::size_t>> rows_;  // their bins
  std::size_t segments_ = 0, per_column_ = 1;
  std::vector<double> sums_;
};

/// With the peaks numbered above.
std::string terminal_plot(const Curve& curve);

/// Why this build draws no PNG or SVG; empty if it does.
std::string no_plot_reason();

std::string plot_spectrum(const Curve& curve, bool as_svg);

/// A Bode plot, with the coherence below it. Phases are in degrees.
std::string plot_response(const Curve& gain, std::span<const double> phase,
                          std::span<const double> coherence, bool as_svg);

/// `average` gives the frequencies, labels and peaks.
std::string plot_spectrogram(const Picture& picture, const Curve& average, double first_time,
                             double time_step, bool as_svg);

/// Time against length, for a sweep of single transforms.
std::string plot_crossover(const std::vector<Crossover>& sweep, const std::string& machine,
                           bool as_svg);

}  // namespace cli
