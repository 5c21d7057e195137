#include "cli/commands/analysis.hpp"
#include "cli/input/npy.hpp"

namespace cli {
namespace {

template <class T>
cf::Spectrum spectrum_of(Analysis& analysis, cf::WelchSettings settings) {
  settings.sample_rate = analysis.rate();
  cf::WelchStream<T> stream(1, settings, analysis.options());
  for (cf::View<const T> block; !(block = analysis.next_block<T>()).empty();) stream.push(block);
  return stream.spectrum();
}

/// No text from the input goes into it, so none can become a spreadsheet's formula.
void write_csv(OutputFile& file, const Curve& curve) {
  std::string text = "frequency (" + curve.unit + "),density\n";
  for (std::size_t bin = 0; bin < curve.power.size(); ++bin) {
    append_number(text, curve.frequencies[bin]);
    append_number(text += ',', curve.power[bin]);
    file.write(std::exchange(text += '\n', {}));
  }
}

void write_npy(OutputFile& file, const Curve& curve) {
  file.write(npy_header("f8", {std::ssize(curve.power), 2}));
  for (std::size_t bin = 0; bin < curve.power.size(); ++bin) {
    const std::array row{curve.frequencies[bin], curve.power[bin]};
    file.write(row.data(), row.size());
  }
}

}  // namespace

void run_spectrum(const AnalysisRequest& request, bool as_json) {
  Analysis analysis(request);
  const cf::Spectrum spectrum =
      (analysis.info().is_complex ? spectrum_of<std::complex<double>>
                                  : spectrum_of<double>)(analysis, request.settings);
  const Curve curve = analysis.curve_of(spectrum);
  for (OutputFile& file : analysis.outputs()) {
    const std::string& kind = file.extension();
    if (kind == "csv") write_csv(file, curve);
    if (kind == "npy") write_npy(file, curve);
    if (kind == "png" || kind == "svg") file.write(plot_spectrum(curve, kind == "svg"));
  }
  analysis.report(spectrum, curve, std::nullopt, as_json);
}

}  // namespace cli
