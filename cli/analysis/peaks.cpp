#include "cli/analysis/peaks.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace cli {
namespace {

constexpr int steps_per_bin = 512;
// Noise, or the ripple of a flat top, can make the farther of two bins the higher.
constexpr double most_offset = 0.6;

}  // namespace

std::vector<std::size_t> peaks_of(const Bins& bins, std::span<const double> values) {
  const auto level = [&](std::optional<std::size_t> bin) {
    return bin ? std::fmax(values[*bin], 0) : 0;
  };
  std::vector<std::size_t> peaks;
  for (std::size_t bin = bins.first; bin < bins.end; ++bin) {
    if (bins.frequencies[bin] != 0 && level(bin) > level(bins.beside(bin, -1)) &&
        level(bin) >= level(bins.beside(bin, 1))) {
      peaks.push_back(bin);
    }
  }
  std::ranges::stable_sort(peaks, std::greater(), level);
  return peaks;
}

bool stands_out(std::span<const double> values, std::size_t peak, double valley) {
  for (const std::size_t step : {SIZE_MAX, std::size_t{1}}) {
    for (std::size_t bin = peak; bin < values.size() && values[bin] > valley; bin += step) {
      if (values[bin] > values[peak]) return false;
    }
  }
  return true;
}

ToneFit::ToneFit(const crossfft::Window& window, std::int64_t segment) {
  // Measured in bins, a longer window has the same lobe.
  const std::vector<double> weights = window.values(std::min<std::int64_t>(segment, 512));
  for (int step = 0; step <= (1 + most_offset) * steps_per_bin + 1; ++step) {
    const std::complex<double> turn = std::polar(
        1.0, 2 * std::numbers::pi * step / steps_per_bin / static_cast<double>(weights.size()));
    std::complex<double> sum = 0;
    for (const double weight : weights) sum = sum * turn + weight;
    lobe_.push_back(std::abs(sum));
  }
}

double ToneFit::lobe(double bins) const {
  const double place = std::abs(bins) * steps_per_bin;
  const auto step = static_cast<std::size_t>(place);
  return std::lerp(lobe_[step], lobe_[step + 1], place - std::floor(place)) / lobe_[0];
}

ToneFit::Tone ToneFit::operator()(std::optional<double> below, double peak,
                                  std::optional<double> above) const {
  if (!below && !above) return {0, peak};
  const std::array<std::optional<double>, 3> magnitudes{below, peak, above};
  struct Fit {
    Tone tone;
    double misfit;
  };
  const auto fit_at = [&](double offset) {
    std::array<double, 3> found{};
    std::array<double, 3> shape{};
    double product = 0;
    double square = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      found[i] = magnitudes[i].value_or(0) / peak;
      shape[i] = magnitudes[i] ? lobe(static_cast<double>(i) - 1 - offset) : 0;
      product += found[i] * shape[i];
      square += shape[i] * shape[i];
    }
    Fit fit{{offset, peak * product / square}, 0};
    for (std::size_t i = 0; i < 3; ++i) {
      fit.misfit += std::pow(found[i] - shape[i] * product / square, 2);
    }
    return fit;
  };
  // Under a rectangular window each side has a best fit of its own.
  const auto best_towards = [&](double far) {
    constexpr int narrowings = 40;
    double near = 0;
    for (int i = 0; i < narrowings; ++i) {
      const double third = (far - near) / 3;
      fit_at(near + third).misfit <= fit_at(far - third).misfit ? far -= third : near += third;
    }
    return fit_at(near);
  };
  const Fit upwards = best_towards(most_offset);
  const Fit downwards = best_towards(-most_offset);
  return (downwards.misfit < upwards.misfit ? downwards : upwards).tone;
}

}  // namespace cli
