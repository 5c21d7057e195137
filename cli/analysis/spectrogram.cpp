// The spectra of Welch's segments one by one. They go to the outputs as they come.
#include "cli/analysis/powers.hpp"
#include "cli/usage_error.hpp"

namespace cli {
namespace {

class Spectrogram {
 public:
  Spectrogram(Analysis& analysis, const cf::WelchSettings& settings, cf::Segmentation cut)
      : analysis_(analysis),
        powers_(analysis, settings),
        axes_(powers_.blank_curve()),
        cut_(std::move(cut)),
        keeps_greatest_(settings.average == cf::Average::max),
        sums_(cut_.frequencies.size()),
        picture_(axes_) {
    cut_.first_time += analysis.recording().start_time();
    for (OutputFile& file : analysis_.outputs()) {
      if (file.extension() == "npy") file.write(npy_header("f8", shape()));
      if (file.extension() != "csv") continue;
      std::string heading = "time (" + time_unit_of(axes_.frequency_unit) + ") \\ frequency (" +
                            axes_.frequency_unit + ')';
      for (const double frequency : axes_.frequencies) append_number(heading += ',', frequency);
      file.write(heading + '\n');
    }
  }

  void add(const std::vector<double>& segments) {
    for (std::span<const double> rest = segments; !rest.empty();
         rest = rest.subspan(sums_.size())) {
      for (std::size_t bin = 0; bin < sums_.size(); ++bin) {
        sums_[bin] = keeps_greatest_ ? std::max(sums_[bin], rest[bin]) : sums_[bin] + rest[bin];
      }
      const std::vector<double> row = powers_.shown(rest.first(sums_.size()));
      picture_.add(row);
      for (OutputFile& file : analysis_.outputs()) write_row(file, row);
      ++cut_.segments;
    }
  }

  void finish(const cf::Decision& decision, bool as_json) {
    cf::Spectrum average{cut_.frequencies, sums_, cut_.segment, cut_.segments, decision};
    for (double& power : average.power) {
      power /= static_cast<double>(keeps_greatest_ ? 1 : cut_.segments);
    }
    Findings found = powers_.findings(average);
    found.times = {cut_.first_time, cut_.time_step};
    for (OutputFile& file : analysis_.outputs()) {
      if (file.is_plot()) {
        file.write(plot_spectrogram(picture_, found.curve, cut_.first_time, cut_.time_step,
                                    file.extension() == "svg"));
      }
      if (file.extension() != "npy") continue;
      file.rewind();
      file.write(npy_header("f8", shape()));
    }
    analysis_.report(std::move(found), as_json);
  }

 private:
  std::vector<std::int64_t> shape() const { return {cut_.segments, std::ssize(axes_.frequencies)}; }

  void write_row(OutputFile& file, const std::vector<double>& row) const {
    const std::string& kind = file.extension();
    if (kind == "npy") file.write(row.data(), row.size());
    if (kind != "csv") return;
    std::string line;
    append_number(line, cut_.first_time + cut_.time_step * static_cast<double>(cut_.segments));
    for (const double value : row) append_number(line += ',', value);
    file.write(line + '\n');
  }

  Analysis& analysis_;
  Powers powers_;
  Curve axes_;
  cf::Segmentation cut_;
  bool keeps_greatest_;
  std::vector<double> sums_;
  Picture picture_;
};

template <class T>
void stream_spectrogram(Analysis& analysis, bool as_json) {
  Recording& recording = analysis.recording();
  cf::View<const T> block = recording.next_block<T>(analysis.request().settings.segment);
  const cf::WelchSettings welch = analysis.settings(block.size());
  cf::StftStream<T, double> stream(1,
                                   {welch.sample_rate, welch.segment, welch.overlap, welch.window,
                                    welch.detrend, welch.scaling, 0, cf::Edges::none},
                                   analysis.options());
  Spectrogram spectrogram(analysis, welch, stream.segmentation());
  // However much the segments overlap, only so many results are held at once.
  constexpr std::int64_t most_results = 1 << 21;
  const auto part = static_cast<std::size_t>(
      std::max<std::int64_t>(most_results / welch.segment, 1) * stream.segmentation().hop);
  for (; !block.empty(); block = recording.next_block<T>()) {
    for (std::size_t start = 0; start < block.size(); start += part) {
      spectrogram.add(stream.push(block.subview(start, std::min(part, block.size() - start))));
    }
  }
  spectrogram.finish(stream.decision(), as_json);
}

}  // namespace

void run_spectrogram(const AnalysisRequest& request, bool as_json) {
  if (request.settings.average == cf::Average::median) {
    throw UsageError(
        "--average is median, but a spectrogram keeps no segments; use mean or max, or crossfft "
        "spectrum");
  }
  Analysis analysis(request);
  (analysis.recording().gives_complex() ? stream_spectrogram<std::complex<double>>
                                        : stream_spectrogram<double>)(analysis, as_json);
}

}  // namespace cli
