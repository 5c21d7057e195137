#include "cli/analysis/findings.hpp"

#include <cmath>
#include <iostream>

#include "cli/console.hpp"
#include "cli/plot/plots.hpp"

namespace cli {
namespace {

using Rows = std::vector<std::vector<std::string>>;

Rows rows_of_tones(Scaling scaling, const Findings& found) {
  const Curve& curve = found.curve;
  const Quantity& quantity = curve.quantity;
  const double per_decade = scaling == Scaling::density || scaling == Scaling::power ? 10 : 20;
  Rows rows{{"peak", with_unit("frequency", curve.frequency_unit), "refined",
             with_unit("amplitude", printable(found.signal.signal_unit)), quantity.name, "dB"}};
  for (const Findings::Tone& tone : found.tones) {
    const double value = curve.marks[rows.size() - 1].value;
    rows.push_back({std::to_string(rows.size()), number_text(tone.frequency, 8),
                    frequency_text(tone.refined_frequency, found.bin_width),
                    number_text(tone.amplitude, 4), number_text(value),
                    tenths_text(per_decade * std::log10(value))});
  }
  for (auto& row : rows) {
    if (scaling == Scaling::amplitude) row.erase(row.end() - 2);
  }
  return rows;
}

Rows rows_of_resonances(const Findings& found) {
  Rows rows{{"peak", with_unit("frequency", found.curve.frequency_unit),
             with_unit("gain", printable(found.curve.quantity.unit)), "dB", "phase (degrees)",
             "coherence"}};
  for (const auto& [frequency, gain, phase, coherence] : found.resonances) {
    rows.push_back({std::to_string(rows.size()), number_text(frequency, 8), number_text(gain, 4),
                    tenths_text(20 * std::log10(gain)), tenths_text(phase),
                    number_text(coherence, 3)});
  }
  return rows;
}

std::string band_text(double low, double high, const std::string& unit) {
  return number_text(low, 8) + " to " + number_text(high, 8) + ' ' + unit;
}

void print_signal(const AnalysisRequest& request, const Findings& found) {
  const SignalInfo& signal = found.signal;
  std::cout << printable(found.curve.source) << ": " << found.samples
            << (signal.is_complex ? " complex samples" : " samples");
  if (signal.rate) std::cout << " at " << number_text(*signal.rate, 9) << ' ' << signal.unit;
  if (found.start > 0) {
    std::cout << ", from " << number_text(found.start, 9) << ' ' << time_unit_of(signal.unit);
  }
  if (signal.centre_frequency) {
    std::cout << ", centred on " << number_text(*signal.centre_frequency, 12) << " Hz";
  }
  const std::string unit = signal.signal_unit.empty() ? "" : ' ' + printable(signal.signal_unit);
  std::cout << "\nOverall RMS " << number_text(found.rms, 4) << unit;
  if (found.band_rms) {
    std::cout << (request.takes_envelope ? "; the envelope has " : "; ")
              << number_text(*found.band_rms, 4) << unit << " from "
              << band_text(found.curve.frequencies.front(), found.curve.frequencies.back(),
                           signal.unit);
  }
  std::cout << '\n';
}

void print_method(const AnalysisRequest& request, const Findings& found) {
  if (const auto& band = found.envelope_band) {
    std::cout << "The envelope of " << band_text(band->low, band->high, found.signal.unit) << '\n';
  } else if (request.takes_envelope) {
    std::cout << "The envelope of the whole signal\n";
  }
  const cf::Average average = request.settings.average;
  const std::string name =
      average == cf::Average::mean ? "mean" : (average == cf::Average::max ? "maximum" : "median");
  std::cout << (found.times ? "The " + name + " of the spectrogram, "
                            : "Welch's method, " +
                                  (average == cf::Average::mean ? "" : "the " + name + " of "))
            << counted(found.segments, "segment") << " of " << found.segment << ", bin width "
            << number_text(found.bin_width) << ' ' << found.signal.unit << '\n';
}

}  // namespace

void print_findings(const AnalysisRequest& request, const Findings& findings) {
  print_signal(request, findings);
  print_method(request, findings);
  for (const std::string& note : findings.signal.notes) {
    std::cout << "note: " << printable(note) << '\n';
  }
  std::cout << '\n';
  const Curve& curve = findings.curve;
  if (findings.rms == 0 ||
      std::ranges::none_of(curve.values, [](double value) { return value > 0; })) {
    std::cout << "The signal is constant: it has no peaks.\n";
  } else if (std::cout << terminal_plot(curve) << '\n'; curve.marks.empty()) {
    std::cout << "It has no peaks.\n";
  } else {
    print_table(findings.reference ? rows_of_resonances(findings)
                                   : rows_of_tones(request.scaling, findings));
  }
  std::cout << '\n';
  print_decision(findings.decision);
}

}  // namespace cli
