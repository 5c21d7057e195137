// The streams of Welch's method, for one signal in each channel or for a pair.
#include "core/kernels/averaging_rows.hpp"
#include "core/kernels/host_kernels.hpp"
#include "core/system/failure.hpp"
#include "spectral/streaming/segment_stream.hpp"

namespace crossfft::detail {
namespace {

using namespace spectral;

class WelchState final : public SegmentStream {
 public:
  WelchState(Quantity quantity, Element in, Index channels, const Segments& segments,
             const OptionsRecord& options)
      : SegmentStream(in, channels, segments, options), quantity_(quantity) {
    if (segments.average == Average::median) {
      core::refuse(
          "average is median, which needs every segment at once, but a stream keeps none; use "
          "Average::mean, or give the whole signal to welch or csd");
    }
    check_average(quantity, segments.average);
  }

  /// For a pair, its `power` is the rows of terms.
  Spectrum spectrum() {
    check_usable();
    if (seen() == 0) {
      core::refuse("the stream is empty so far, but a spectrum needs at least 1 sample");
    }
    const Segments cut = inner().shrunk_to(seen());
    Spectrum found{cut.segmentation(in(), 0).frequencies, sums_, cut.length,
                   std::max<Index>(done(), 1)};
    if (done() == 0) add(seen(), 0, 1, found.power);
    if (inner().average == Average::mean) {
      for (double& power : found.power) power /= static_cast<double>(found.segments);
    }
    found.decision = decision();
    return found;
  }

  SpectralEstimate<std::complex<double>> relation(Quantity quantity) {
    Spectrum terms = spectrum();
    std::vector<std::complex<double>> values(terms.frequencies.size());
    core::Totals totals{.precision = Scalar::f64,
                        .form = form_of(quantity),
                        .bins = std::ssize(values),
                        .mirrored = inner().shrunk_to(seen()).mirrored(in())};
    if (!totals.is_complex()) totals.bin_stride = 2;
    run_on_host(totals, {reinterpret_cast<std::byte*>(terms.power.data())},
                {reinterpret_cast<std::byte*>(values.data())});
    return {terms.frequencies, std::move(values), terms.segment, terms.segments, terms.decision};
  }

 private:
  Index results_after(Index /*items*/, bool /*ends*/) const override { return 0; }

  void restart() override {
    SegmentStream::restart();
    sums_.clear();
  }

  std::byte* run_segments(Index count, Index first, std::byte* results) override {
    add(samples_for(count), first, count, sums_);
    return results;
  }

  /// Adds the spectrum of `length` items, which make `count` segments.
  void add(Index length, Index first, Index count, std::vector<double>& sums) {
    const bool is_pair = quantity_ == Quantity::terms;
    const PlanState& welch = plan({length}, [&] {
      return describe_welch(quantity_, in(), Scalar::f64,
                            is_pair ? Arrays{{length}, {2}, {}} : interleaved(length, {}), inner());
    });
    Operand samples{held_from(first)};
    if (is_pair) {
      samples.im = {static_cast<const std::byte*>(samples.re.data) + core::bytes_of(in()),
                    samples.re.count - 1};
    }
    std::vector<double> found(welch.description().out.size);
    run(welch, samples, reinterpret_cast<std::byte*>(found.data()));
    sums.resize(found.size());
    for (std::size_t i = 0; i < sums.size(); ++i) {
      sums[i] = inner().average == Average::max ? core::greater_of(sums[i], found[i])
                                                : sums[i] + static_cast<double>(count) * found[i];
    }
  }

  Quantity quantity_;
  std::vector<double> sums_;
};

StreamHandle averaging_stream(Quantity quantity, Element in, Index channels,
                              const SegmentsRecord& settings, const OptionsRecord& options) {
  Segments segments = read_segments(settings);
  segments.edges = Edges::none;
  return StreamHandle(std::make_shared<WelchState>(quantity, in, channels, segments, options));
}

}  // namespace

StreamHandle welch_stream(Element in, std::int64_t channels, const SegmentsRecord& settings,
                          const OptionsRecord& options) {
  return averaging_stream(Quantity::power, in, channels, settings, options);
}

StreamHandle cross_stream(Element in, const SegmentsRecord& settings,
                          const OptionsRecord& options) {
  return averaging_stream(Quantity::terms, in, 2, settings, options);
}

std::shared_ptr<const Spectrum> spectrum_of(const StreamHandle& stream) {
  return std::make_shared<const Spectrum>(dynamic_cast<WelchState&>(stream.state()).spectrum());
}

RelationPtr relation_so_far(Relation relation, const StreamHandle& stream) {
  return std::make_shared<RelationPtr::element_type>(
      dynamic_cast<WelchState&>(stream.state()).relation(quantity_of(relation)));
}

}  // namespace crossfft::detail
