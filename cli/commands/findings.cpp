#include "cli/commands/findings.hpp"

#include <cmath>
#include <iostream>

#include "cli/console.hpp"

namespace cli {
namespace {

void print_peaks(const Curve& curve) {
  if (curve.peaks.empty()) {
    std::cout << "The signal is constant: it has no peaks.\n";
    return;
  }
  std::cout << terminal_plot(curve) << '\n';
  std::vector<std::vector<std::string>> rows{
      {"peak", "frequency (" + curve.unit + ")", "density", "dB"}};
  for (const std::size_t bin : curve.peaks) {
    rows.push_back({std::to_string(rows.size()), number_text(curve.frequencies[bin], 8),
                    number_text(curve.power[bin]),
                    number_text(std::round(100 * std::log10(curve.power[bin])) / 10)});
  }
  print_table(rows);
}

}  // namespace

void print_findings(const Findings& findings) {
  const auto& [signal, samples, spectrum, curve, times] = findings;
  std::cout << printable(curve.title) << ": " << samples
            << (signal.is_complex ? " complex samples" : " samples");
  if (signal.rate) std::cout << " at " << number_text(*signal.rate, 9) << ' ' << signal.unit;
  if (signal.centre_frequency) {
    std::cout << ", centred on " << number_text(*signal.centre_frequency, 12) << " Hz";
  }
  std::cout << (times ? "\nThe mean of the spectrogram, " : "\nWelch's method, ")
            << counted(spectrum.segments, "segment") << " of " << spectrum.segment << '\n';
  for (const std::string& note : signal.notes) std::cout << "note: " << printable(note) << '\n';
  std::cout << '\n';
  print_peaks(curve);
  std::cout << '\n';
  print_decision(spectrum.decision);
}

}  // namespace cli
