// From power spectral densities to what `spectrum` and `spectrogram` show.
#pragma once

#include "cli/analysis/analysis.hpp"

namespace cli {

class Powers {
 public:
  Powers(Analysis& analysis, const cf::WelchSettings& settings);

  const Bins& bins() const { return bins_; }

  /// Its frequencies, axes and source.
  Curve blank_curve() const;

  /// The bins that --band shows, under --scaling, from densities in the library's order. A tone's
  /// density is multiplied by `bias` to give its amplitude.
  std::vector<double> shown(std::span<const double> densities, double bias = 1) const;

  /// With the curve and the peaks of that average.
  Findings findings(const cf::Spectrum& spectrum) const;

 private:
  /// Whether the bin stands for its mirror image too.
  bool is_doubled(std::size_t bin) const;
  double value_of(double density, std::size_t bin, Scaling scaling, double bias) const;

  Analysis& analysis_;
  cf::WelchSettings settings_;
  Bins bins_;
  double noise_bandwidth_;  // a tone's mean square over its density
};

}  // namespace cli
