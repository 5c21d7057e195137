// The frequency response H1 from a reference to another signal, and their coherence.
#include <cmath>
#include <numbers>

#include "cli/analysis/analysis.hpp"
#include "cli/analysis/peaks.hpp"
#include "cli/usage_error.hpp"

namespace cli {
namespace {

/// The coherence that unrelated signals hardly reach, in that many independent segments.
double chance_coherence(double segments) {
  constexpr double chance = 1e-6;  // in one bin
  return 1 - std::pow(chance, 1 / segments);
}

/// How many times the valleys beside it a peak must be: 3 dB, or more than noise makes of a slope.
double least_prominence(double coherence, double segments) {
  constexpr double deviations = 6;  // from the lowest of many bins to the highest
  const double error = std::sqrt(std::max(1 / coherence - 1, 0.0) / (2 * segments));
  return std::max(std::numbers::sqrt2, std::exp(deviations * error));
}

/// In ascending order.
struct Response {
  std::vector<double> gain, phase, coherence;
};

/// `segments` counts those that would fit without overlap.
void find_resonances(const Response& response, const Bins& bins, std::size_t count, double segments,
                     Findings& found) {
  constexpr double few_segments = 10;
  std::vector<std::string>& notes = found.signal.notes;
  if (segments < few_segments) {
    notes.emplace_back(
        "with so few segments even unrelated signals can have a high coherence; a shorter "
        "--segment makes more");
  }
  const double least = std::min(chance_coherence(segments), 0.5);
  std::optional<std::size_t> doubted;  // the highest
  for (const std::size_t bin : peaks_of(bins, response.gain)) {
    if (found.resonances.size() == count) break;
    const double gain = response.gain[bin];
    const double coherence = response.coherence[bin];
    if (!(coherence >= least)) {
      doubted = doubted.value_or(bin);
    } else if (stands_out(response.gain, bin, gain / least_prominence(coherence, segments))) {
      found.resonances.push_back({bins.frequencies[bin], gain, response.phase[bin], coherence});
      found.curve.marks.push_back({bin - bins.first, bins.frequencies[bin], gain});
    }
  }
  if (doubted &&
      (found.resonances.empty() || response.gain[*doubted] > found.resonances.back().gain)) {
    notes.push_back("peaks with a coherence below " + number_text(least, 2) +
                    " may be noise, and are not listed; the highest is at " +
                    number_text(bins.frequencies[*doubted]) + ' ' + found.curve.frequency_unit);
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
  for (auto* values : {&response.gain, &response.phase, &response.coherence}) {
    *values = bins.ascending(*values);
  }
  const SignalInfo& reference = recording.reference_info();
  for (const bool is_input : {true, false}) {
    if (!recording.is_constant(is_input)) continue;
    throw std::runtime_error((is_input ? reference.part : recording.info().part) +
                             " is constant, but a response needs two signals that vary");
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
  find_resonances(response, bins, request.peaks,
                  static_cast<double>(recording.samples()) / static_cast<double>(h1.segment),
                  found);

  const std::vector<double> phase = bins.shown(response.phase);
  const std::vector<double> coherence = bins.shown(response.coherence);
  analysis.write_tables(curve, "gain,phase (degrees),coherence", {curve.values, phase, coherence});
  for (OutputFile& file : analysis.outputs()) {
    if (file.is_plot()) {
      file.write(plot_response(curve, phase, coherence, file.extension() == "svg"));
    }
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
