#include <cmath>
#include <iostream>

#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/terminal_plot.hpp"

namespace cli {
namespace {

/// The bins that stand above their neighbours, strongest first. 0 Hz is no peak and hides none.
std::vector<std::size_t> strongest_peaks(const std::vector<double>& power, std::size_t count) {
  std::vector<std::size_t> peaks;
  for (std::size_t k = 1; k < power.size(); ++k) {
    if (power[k] > (k > 1 ? power[k - 1] : 0) &&
        (k + 1 == power.size() || power[k] >= power[k + 1])) {
      peaks.push_back(k);
    }
  }
  std::stable_sort(peaks.begin(), peaks.end(),
                   [&](std::size_t a, std::size_t b) { return power[a] > power[b]; });
  peaks.resize(std::min(peaks.size(), count));
  return peaks;
}

void print_report(const SpectrumRequest& request, const Signal& signal,
                  const cf::Spectrum& spectrum, const std::vector<std::size_t>& peaks) {
  std::cout << printable(request.signal.path + (signal.source.empty() ? "" : ", " + signal.source))
            << ": " << signal.samples.size() << " samples"
            << (signal.rate ? " at " + number_text(*signal.rate, 9) + ' ' + signal.unit
                            : ", with no sample rate (--rate gives one), so it is 1")
            << "\nWelch's method, " << spectrum.segments
            << (spectrum.segments == 1 ? " segment of " : " segments of ") << spectrum.segment
            << "\n\n";
  if (peaks.empty()) {
    std::cout << "The signal is constant: it has no peaks.\n";
  } else {
    std::cout << terminal_plot(spectrum, peaks, signal.unit) << '\n';
    std::vector<std::vector<std::string>> rows{
        {"peak", "frequency (" + signal.unit + ")", "density", "dB"}};
    for (const std::size_t bin : peaks) {
      rows.push_back({std::to_string(rows.size()), number_text(spectrum.frequencies[bin]),
                      number_text(spectrum.power[bin]),
                      number_text(std::round(100 * std::log10(spectrum.power[bin])) / 10)});
    }
    print_table(rows);
  }
  std::cout << '\n';
  print_decision(spectrum.decision);
}

}  // namespace

void run_spectrum(SpectrumRequest request, bool as_json) {
  const Signal signal = read_signal(request.signal);
  request.settings.sample_rate = signal.rate.value_or(1);
  const cf::Spectrum spectrum =
      cf::welch(signal.samples, request.settings, {.policy = request.policy});
  const std::vector<std::size_t> peaks = strongest_peaks(spectrum.power, request.peaks);
  if (!as_json) return print_report(request, signal, spectrum, peaks);

  Json answer = json_of(spectrum.decision);
  answer.update({{"sample_rate", request.settings.sample_rate},
                 {"unit", signal.unit},
                 {"samples", signal.samples.size()},
                 {"segment", spectrum.segment},
                 {"segments", spectrum.segments},
                 {"peaks", Json::array()}});
  for (const std::size_t bin : peaks) {
    answer["peaks"].push_back(
        {{"frequency", spectrum.frequencies[bin]}, {"power", spectrum.power[bin]}});
  }
  std::cout << json_text(answer);
}

}  // namespace cli
