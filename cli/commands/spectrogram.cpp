// The densities of Welch's segments one by one. They go to the outputs as they come.
#include "cli/commands/analysis.hpp"
#include "cli/input/npy.hpp"

namespace cli {
namespace {

class Spectrogram {
 public:
  Spectrogram(Analysis& analysis, cf::Segmentation cut)
      : analysis_(analysis),
        cut_(std::move(cut)),
        sums_(cut_.frequencies.size()),
        picture_(sums_.size()) {
    for (OutputFile& file : analysis_.outputs()) {
      if (file.extension() == "npy") file.write(npy_header("f8", shape()));
      if (file.extension() != "csv") continue;
      std::string heading = "time (" + time_unit_of(analysis_.info().unit) + ") \\ frequency (" +
                            analysis_.info().unit + ')';
      for (const double frequency : analysis_.ascending(cut_.frequencies)) {
        append_number(heading += ',', frequency);
      }
      file.write(heading + '\n');
    }
  }

  void add(const std::vector<double>& segments) {
    for (std::span<const double> rest = segments; !rest.empty();
         rest = rest.subspan(sums_.size())) {
      for (std::size_t bin = 0; bin < sums_.size(); ++bin) sums_[bin] += rest[bin];
      const std::vector<double> row = analysis_.ascending(rest.first(sums_.size()));
      picture_.add(row);
      for (OutputFile& file : analysis_.outputs()) write_row(file, row);
      ++cut_.segments;
    }
  }

  void finish(const cf::Decision& decision, bool as_json) {
    cf::Spectrum mean{cut_.frequencies, sums_, cut_.segment, cut_.segments, decision};
    for (double& power : mean.power) power /= static_cast<double>(cut_.segments);
    const Curve curve = analysis_.curve_of(mean);
    for (OutputFile& file : analysis_.outputs()) {
      const std::string& kind = file.extension();
      if (kind == "png" || kind == "svg") {
        file.write(
            plot_spectrogram(picture_, curve, cut_.first_time, cut_.time_step, kind == "svg"));
      }
      if (kind != "npy") continue;
      file.rewind();
      file.write(npy_header("f8", shape()));
    }
    analysis_.report(mean, curve, SegmentTimes{cut_.first_time, cut_.time_step}, as_json);
  }

 private:
  std::vector<std::int64_t> shape() const { return {cut_.segments, std::ssize(sums_)}; }

  void write_row(OutputFile& file, const std::vector<double>& row) const {
    const std::string& kind = file.extension();
    if (kind == "npy") file.write(row.data(), row.size());
    if (kind != "csv") return;
    std::string line;
    append_number(line, cut_.first_time + cut_.time_step * static_cast<double>(cut_.segments));
    for (const double power : row) append_number(line += ',', power);
    file.write(line + '\n');
  }

  Analysis& analysis_;
  cf::Segmentation cut_;
  std::vector<double> sums_;
  Picture picture_;
};

template <class T>
void stream_spectrogram(Analysis& analysis, const cf::WelchSettings& welch, bool as_json) {
  cf::View<const T> block = analysis.next_block<T>(welch.segment);
  const std::int64_t segment = std::min<std::int64_t>(welch.segment, cf::Count(block.size()));
  cf::StftStream<T, double> stream(1,
                                   {analysis.rate(), segment, welch.overlap, welch.window,
                                    welch.detrend, welch.scaling, 0, cf::Edges::none},
                                   analysis.options());
  Spectrogram spectrogram(analysis, stream.segmentation());
  // However much the segments overlap, only so many results are held at once.
  constexpr std::int64_t most_results = 1 << 21;
  const auto part = static_cast<std::size_t>(std::max<std::int64_t>(most_results / segment, 1) *
                                             stream.segmentation().hop);
  for (; !block.empty(); block = analysis.next_block<T>()) {
    for (std::size_t start = 0; start < block.size(); start += part) {
      spectrogram.add(stream.push(block.subview(start, std::min(part, block.size() - start))));
    }
  }
  spectrogram.finish(stream.decision(), as_json);
}

}  // namespace

void run_spectrogram(const AnalysisRequest& request, bool as_json) {
  Analysis analysis(request);
  (analysis.info().is_complex ? stream_spectrogram<std::complex<double>>
                              : stream_spectrogram<double>)(analysis, request.settings, as_json);
}

}  // namespace cli
