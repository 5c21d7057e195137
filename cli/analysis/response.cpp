// The frequency response H1 from a reference to another signal, and their coherence.
#include <cmath>
#include <numbers>

#include "cli/analysis/analysis.hpp"
#include "cli/analysis/peaks.hpp"
#include "cli/usage_error.hpp"

namespace cli {
namespace {

/// Below it, a gain may be no more than one noise over another.
double least_coherence(std::int64_t segments) {
  constexpr double chance = 1e-6;  // that unrelated signals reach it in one bin
  // Overlapping segments count for about half as many.
  return std::min(1 - std::pow(chance, 2 / static_cast<double>(segments)), 0.5);
}

/// How many times the valleys beside it a peak must be: 3 dB, or more than noise makes of a slope.
double least_prominence(double coherence, std::int64_t segments) {
  constexpr double deviations = 8;  // from the lowest of many bins to the highest
  const double error =
      std::sqrt(std::max(1 / coherence - 1, 0.0) / (2 * static_cast<double>(segments)));
  return std::max(std::numbers::sqrt2, std::exp(deviations * error));
}

/// In ascending order.
struct Response {
  std::vector<double> gain, phase, coherence;
};

void find_resonances(const Response& response, const Bins& bins, std::size_t count,
                     Findings& found) {
  const double least = least_coherence(found.segments);
  const std::vector<std::size_t> peaks =
      peaks_of(bins.frequencies, response.gain, bins.first, bins.end);
  for (const std::size_t bin : peaks) {
    if (found.resonances.size() == count) break;
    const double gain = response.gain[bin];
    const double coherence = response.coherence[bin];
    if (!(coherence >= least)) {
      if (bin != peaks.front()) continue;
      found.signal.notes.push_back("the highest gain, at " + number_text(bins.frequencies[bin]) +
                                   ' ' + found.curve.frequency_unit +
                                   ", may be noise and is not listed: its coherence is only " +
                                   number_text(coherence, 2));
    } else if (stands_out(response.gain, bin, gain / least_prominence(coherence, found.segments))) {
      found.resonances.push_back({bins.frequencies[bin], gain, response.phase[bin], coherence});
      found.curve.marks.push_back({bin - bins.first, bins.frequencies[bin], gain});
    }
  }
}

template <class T>
void stream_response(Analysis& analysis, bool as_json) {
  const AnalysisRequest& request = analysis.request();
  Recording& recording = analysis.recording();
  cf::View<const T> block = recording.next_block<T>(request.settings.segment);
  const cf::WelchSettings settings = analysis.settings(block.size() / 2);
  const Bins bins(request, recording, settings.segment);
  cf::CrossStream<T> stream(settings, analysis.options());
  for (; !block.empty(); block = recording.next_block<T>()) stream.push(block);

  const auto h1 = stream.frequency_response();
  Response response{{}, {}, stream.coherence().values};
  for (const std::complex<double> value : h1.values) {
    response.gain.push_back(std::abs(value));
    response.phase.push_back(std::arg(value) * 180 / std::numbers::pi);
  }
  for (auto* values : {&response.gain, &response.phase, &response.coherence})
    *values = bins.ascending(*values);
  const SignalInfo& reference = recording.reference_info();
  if (std::ranges::all_of(response.gain, [](double gain) { return std::isnan(gain); })) {
    throw std::runtime_error("the --reference, " + reference.part +
                             ", is constant, so there is no response to it");
  }

  const std::string above = recording.info().signal_unit;
  const std::string below = request.reference_calibration.unit.value_or(reference.signal_unit);
  const bool has_unit = !above.empty() && !below.empty() && above != below;
  Findings found{
      h1.decision, h1.segment, h1.segments, bins.width,
      analysis.blank_curve(bins, {"Frequency response (H1)", "gain",
                                  has_unit ? grouped(above) + '/' + grouped(below) : "", 20})};
  found.reference = {reference.part, below};
  Curve& curve = found.curve;
  curve.source += " over " + reference.part;
  curve.values = bins.shown(response.gain);
  curve.is_log_frequency = request.is_log_frequency.value_or(curve.frequencies.front() >= 0 &&
                                                             curve.frequencies.end()[-2] > 0);
  if (h1.segments == 1) {
    found.signal.notes.emplace_back(
        "one segment always has a coherence of 1; a shorter --segment makes several");
  }
  find_resonances(response, bins, request.peaks, found);

  const std::vector<double> phase = bins.shown(response.phase);
  const std::vector<double> coherence = bins.shown(response.coherence);
  analysis.write_tables(curve, "gain,phase (degrees),coherence", {curve.values, phase, coherence});
  for (OutputFile& file : analysis.outputs()) {
    if (file.is_plot())
      file.write(plot_response(curve, phase, coherence, file.extension() == "svg"));
  }
  analysis.report(std::move(found), as_json);
}

}  // namespace

void run_response(const AnalysisRequest& request, bool as_json) {
  if (request.reference.empty() || (request.signal.column.empty() && !request.signal.channel)) {
    throw UsageError(
        "name the system's input with --reference, and its output with --column or --channel");
  }
  Analysis analysis(request);
  (analysis.recording().gives_complex() ? stream_response<std::complex<double>>
                                        : stream_response<double>)(analysis, as_json);
}

}  // namespace cli
