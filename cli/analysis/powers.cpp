#include "cli/analysis/powers.hpp"

#include <cmath>
#include <numeric>

#include "cli/analysis/peaks.hpp"
#include "core/kernels/spectral_kernels.hpp"

namespace cli {
namespace {

Quantity quantity_of(Scaling scaling, const SignalInfo& info) {
  const std::string& unit = info.signal_unit;
  const std::string square = unit.empty() ? "" : grouped(unit) + "^2";
  switch (scaling) {
    case Scaling::power: return {"Power spectrum", "power", square, 10};
    case Scaling::amplitude: return {"Amplitude spectrum", "amplitude", unit, 20};
    case Scaling::rms: return {"RMS spectrum", "rms", unit, 20};
    case Scaling::density: break;
  }
  const std::string per = info.unit == "Hz" ? "/Hz" : "/(1 " + info.unit + ')';
  return {"Power spectral density", "density", unit.empty() ? "" : square + per, 10};
}

double bandwidth_in_bins(const std::vector<double>& window) {
  return static_cast<double>(window.size()) *
         std::inner_product(window.begin(), window.end(), window.begin(), 0.0) /
         std::pow(std::reduce(window.begin(), window.end()), 2);
}

}  // namespace

Powers::Powers(Analysis& analysis, const cf::WelchSettings& settings)
    : analysis_(analysis),
      settings_(settings),
      bins_(analysis.request(), analysis.recording(), settings.segment),
      noise_bandwidth_(bins_.width * bandwidth_in_bins(settings.window.values(settings.segment))) {}

Curve Powers::blank_curve() const {
  Quantity quantity = quantity_of(analysis_.request().scaling, analysis_.recording().info());
  if (analysis_.request().takes_envelope) quantity.title += " of the envelope";
  return analysis_.blank_curve(bins_, std::move(quantity));
}

bool Powers::is_doubled(std::size_t bin) const {
  return !bins_.is_two_sided && bin > 0 && std::cmp_less(2 * bin, std::int64_t{settings_.segment});
}

double Powers::value_of(double density, std::size_t bin, Scaling scaling, double bias) const {
  if (scaling == Scaling::density) return density;
  const double power = density * noise_bandwidth_;
  if (scaling == Scaling::power) return power;
  return std::sqrt(power * bias * (scaling == Scaling::amplitude && is_doubled(bin) ? 2 : 1));
}

std::vector<double> Powers::shown(std::span<const double> densities, double bias) const {
  std::vector<double> values = bins_.shown(bins_.ascending(densities));
  for (std::size_t i = 0; i < values.size(); ++i) {
    values[i] = value_of(values[i], bins_.first + i, analysis_.request().scaling, bias);
  }
  return values;
}

Findings Powers::findings(const cf::Spectrum& spectrum) const {
  const AnalysisRequest& request = analysis_.request();
  // The median of a steady tone is its mean, so SciPy's correction for noise must be undone.
  const double bias =
      settings_.average == cf::Average::median ? cf::core::median_bias(spectrum.segments) : 1;
  Findings found{spectrum.decision, spectrum.segment, spectrum.segments, bins_.width,
                 blank_curve()};
  found.curve.values = shown(spectrum.power, bias);
  std::vector<double> densities = bins_.ascending(spectrum.power);
  if (request.band && settings_.average == cf::Average::mean) {
    found.band_rms =
        std::sqrt(bins_.width * std::reduce(&densities[bins_.first], densities.data() + bins_.end));
  }

  const ToneFit fit(settings_.window, settings_.segment);
  // Under a flat top, what the mean leaves behind is higher in the doubled bin 1 than in bin 0.
  constexpr double margin = 1.1;
  if (!bins_.is_two_sided) densities[0] *= std::max(2 * margin * std::pow(fit.lobe(1), 2), 1.0);
  std::vector<std::size_t> peaks = peaks_of(bins_, densities);
  peaks.resize(analysis_.recording().is_constant() ? 0 : std::min(peaks.size(), request.peaks));
  const auto beside = [&](std::size_t peak, int step) -> std::optional<double> {
    const auto bin = bins_.beside(peak, step);
    if (!bin || bins_.frequencies[*bin] == 0) return std::nullopt;
    if (!bins_.is_two_sided && !(is_doubled(peak) && is_doubled(*bin))) return std::nullopt;
    return std::sqrt(densities[*bin]);
  };
  for (const std::size_t bin : peaks) {
    const auto [offset, magnitude] =
        fit(beside(bin, -1), std::sqrt(densities[bin]), beside(bin, 1));
    const double frequency = bins_.frequencies[bin] + offset * bins_.width;
    const auto corrected = [&, density = magnitude * magnitude](Scaling scaling) {
      return value_of(density, bin, scaling, bias);
    };
    found.tones.push_back(
        {bins_.frequencies[bin], densities[bin], frequency, corrected(Scaling::amplitude)});
    found.curve.marks.push_back(
        {bin - bins_.first, frequency,
         request.scaling == Scaling::density ? densities[bin] : corrected(request.scaling)});
  }
  return found;
}

}  // namespace cli
