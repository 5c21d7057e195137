#include "cli/analysis/powers.hpp"

namespace cli {
namespace {

/// A median keeps every segment's densities.
void check_room_for_median(const cf::WelchSettings& settings, const Bins& bins,
                           std::int64_t samples) {
  constexpr std::int64_t most_densities = 2 * Recording::most_held_samples;
  const std::int64_t hop = settings.segment - settings.overlap.value_or(settings.segment / 2);
  const std::int64_t densities =
      ((samples - settings.segment) / hop + 1) * std::ssize(bins.frequencies);
  if (densities <= most_densities) return;
  refuse("--average median holds every bin of every segment, and takes at most ", most_densities,
         " of them, but here they are ", densities, "; lessen --overlap or --duration");
}

template <class T>
Findings spectrum_of(Analysis& analysis) {
  Recording& recording = analysis.recording();
  const cf::WelchSettings& asked = analysis.request().settings;
  const bool is_median = asked.average == cf::Average::median;
  cf::View<const T> block =
      is_median ? recording.whole<T>("--average median") : recording.next_block<T>(asked.segment);
  const cf::WelchSettings settings = analysis.settings(block.size());
  const Powers powers(analysis, settings);
  if (is_median) {
    check_room_for_median(settings, powers.bins(), cf::Count(block.size()));
    return powers.findings(cf::welch(block, settings, analysis.options()));
  }
  cf::WelchStream<T> stream(1, settings, analysis.options());
  for (; !block.empty(); block = recording.next_block<T>()) stream.push(block);
  return powers.findings(stream.spectrum());
}

}  // namespace

void run_spectrum(const AnalysisRequest& request, bool as_json) {
  Analysis analysis(request);
  Findings found = (analysis.recording().gives_complex() ? spectrum_of<std::complex<double>>
                                                         : spectrum_of<double>)(analysis);
  analysis.write_tables(found.curve, found.curve.quantity.name, {found.curve.values});
  for (OutputFile& file : analysis.outputs()) {
    if (file.is_plot()) file.write(plot_spectrum(found.curve, file.extension() == "svg"));
  }
  analysis.report(std::move(found), as_json);
}

}  // namespace cli
