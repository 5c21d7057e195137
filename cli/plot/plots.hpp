// Plots, as the text of a terminal or the bytes of a PNG or SVG file.
#pragma once

#include <span>
#include <string>
#include <vector>

namespace cli {

struct Crossover;

/// A spectrum, from its lowest frequency up.
struct Curve {
  std::vector<double> frequencies, power;
  std::vector<std::size_t> peaks;  ///< bins, strongest first
  std::string title, unit;
};

/// A spectrogram in bounded memory. A cell holds the mean over its segments of its strongest bin.
class Picture {
 public:
  explicit Picture(std::size_t bins);

  void add(std::span<const double> segment);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return sums_.size() / rows_; }
  std::size_t segments() const { return segments_; }
  std::size_t segments_per_column() const { return per_column_; }
  double power(std::size_t column, std::size_t row) const;

 private:
  std::size_t rows_, segments_ = 0, per_column_ = 1;
  std::vector<double> sums_;
};

/// Decibels against frequency, with the peaks numbered above.
std::string terminal_plot(const Curve& curve);

/// Why this build draws no PNG or SVG; empty if it does.
std::string no_plot_reason();

std::string plot_spectrum(const Curve& curve, bool as_svg);

/// `mean` gives the frequencies, labels and peaks.
std::string plot_spectrogram(const Picture& picture, const Curve& mean, double first_time,
                             double time_step, bool as_svg);

/// Time against length, for a sweep of single transforms.
std::string plot_crossover(const std::vector<Crossover>& sweep, const std::string& machine,
                           bool as_svg);

}  // namespace cli
