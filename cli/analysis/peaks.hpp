// The peaks of a spectrum, and the tones that would make them.
#pragma once

#include "cli/analysis/bins.hpp"

namespace cli {

/// The bins shown that stand above both neighbours, strongest first. 0 Hz is no
/// peak, but its neighbour is one only if it is higher: removing the mean leaves power in both.
std::vector<std::size_t> peaks_of(const Bins& bins, std::span<const double> values);

/// Whether the values fall to `valley` on both sides of a peak before they rise above it.
bool stands_out(std::span<const double> values, std::size_t peak, double valley);

/// Fits the window's own main lobe to a peak and its two neighbours.
class ToneFit {
 public:
  struct Tone {
    double offset;     ///< in bins
    double magnitude;  ///< that the peak would have if the tone lay on it
  };

  ToneFit(const crossfft::Window& window, std::int64_t segment);

  /// From magnitudes. A neighbour that also holds the tone's mirror image should be left out.
  Tone operator()(std::optional<double> below, double peak, std::optional<double> above) const;

  /// A tone's magnitude that many bins away, up to 1.5, as a part of its own.
  double lobe(double bins) const;

 private:
  std::vector<double> lobe_;  // from its middle outwards
};

}  // namespace cli
