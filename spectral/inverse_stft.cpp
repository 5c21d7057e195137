// The inverse STFT, by weighted overlap-add. A tile writes a stretch of the signal from all the
// segments that cover it, so neighbours both transform the few that they share.
#include <algorithm>

#include "core/system/failure.hpp"
#include "spectral/operations.hpp"

namespace crossfft::spectral {
namespace {

Index floor_div(Index value, Index divisor) {
  return value / divisor - (value % divisor < 0 ? 1 : 0);
}

class InverseStft final : public FramedOperation {
 public:
  InverseStft(Segments segments, const Framing& framing, Index first, core::TablePtr window,
              double scale)
      : FramedOperation(framing, std::move(window)),
        segments_(std::move(segments)),
        first_(first),
        scale_(scale) {}

  const char* name() const override { return "an inverse STFT"; }

  Dims lost_samples(const Computation& work) const {
    return lost_samples_of(segments_, {units_of(work.transforms), first_}, work.out.extents.back());
  }

 private:
  StepPtr step(const Tile& tile, core::StepFactory& factory,
               const std::byte* window) const override {
    const Element element = tile.out.element;
    const Index count = tile.in.extents[1];
    auto chain = std::make_shared<Chain>();
    const TransformArrays arrays(
        segment_transforms(segments_, element, true, tile.channels(), count), factory, *chain);
    chain->add(factory.copy(tile.in, arrays.problem.in), Place::input, arrays.in);
    chain->add(factory.transform(arrays.problem, {}), arrays.in, arrays.out);

    const int width = width_of(element);
    const Index first = first_ - (framing().start + tile.missing) * segments_.hop();
    const core::OverlapAdd join{element.scalar,
                                tile.channels(),
                                count,
                                width * segments_.length,
                                width * arrays.problem.out.strides[1],
                                width * segments_.hop(),
                                width * first,
                                width * tile.out.extents[1],
                                scale_,
                                window};
    add_packed_output(factory.kernel(join), arrays.out, tile.out, factory, *chain);
    return chain;
  }

  Segments segments_;
  Index first_;
  double scale_;
};

}  // namespace

void check_invertible(const Segments& segments) {
  if (segments.output != Output::natural && segments.output != Output::complex) {
    core::refuse("output is real, but only complex bins can be inverted");
  }
  if (segments.detrend != Detrend::none) {
    core::refuse(segments.detrend == Detrend::constant ? "detrend is constant, but the means"
                                                       : "detrend is linear, but the trends",
                 " that it removes cannot be restored; use Detrend::none");
  }
  if (segments.hop() > segments.length) {
    core::refuse("hop is ", segments.hop(), ", but an inverse needs at most the segment, ",
                 segments.length, ": the samples between segments are lost");
  }
  const std::vector<double> window = segments.window();
  std::vector<double> weights(segments.hop());
  for (std::size_t i = 0; i < window.size(); ++i) {
    weights[i % weights.size()] += window[i] * window[i];
  }
  if (*std::min_element(weights.begin(), weights.end()) > core::OverlapAdd::least_weight) return;
  core::refuse("with an overlap of ", segments.length - segments.hop(),
               " the window loses some samples, so there is no inverse; overlap more, or use a "
               "window without zeros");
}

Dims lost_samples_of(const Segments& segments, Joined joined, Index samples) {
  const std::vector<double> window = segments.window();
  const Index hop = segments.hop();
  Dims lost;
  for (Index sample = 0; sample < samples; ++sample) {
    // Away from the ends `check_invertible` has found every weight enough.
    if (sample == segments.length) sample = std::max(sample, samples - segments.length);
    Index segment = std::min((joined.first + sample) / hop, joined.segments - 1);
    double weight = 0;
    for (Index at = joined.first + sample - segment * hop;
         segment >= 0 && at < segments.length && weight <= core::OverlapAdd::least_weight;
         --segment, at += hop) {
      weight += window[at] * window[at];
    }
    if (weight <= core::OverlapAdd::least_weight) lost.push_back(sample);
  }
  return lost;
}

Dims lost_samples_of(const Computation& inverse_stft) {
  return dynamic_cast<const InverseStft&>(*inverse_stft.operation).lost_samples(inverse_stft);
}

core::Description describe_inverse_stft(Element out, Arrays arrays, const Segments& segments,
                                        std::optional<Joined> joined) {
  const Index channels = channels_of(arrays.shape, 1);
  const Index hop = segments.hop();
  Index& samples = arrays.shape.back();
  const auto [count, first] =
      joined ? *joined : Joined{segments.count_some(samples), segments.margin()};
  const Problem transforms = segment_transforms(segments, out, true, channels, count);
  if (!joined) check_invertible(segments);
  samples = std::min(samples, (count - 1) * hop + segments.length - first);
  core::Side source = core::input_side({out.scalar, Parts::interleaved},
                                       with_extents(arrays.shape, 1, {count, segments.bins(out)}),
                                       arrays.in_strides);
  core::Side result = core::output_side(out, arrays.shape, arrays.out_strides);

  // A unit is a hop's worth of samples.
  const Index start = floor_div(first - segments.length, hop) + 1;
  const Index reach = (first + hop - 1) / hop + 1 - start;
  const Framing framing{.units = core::ceil_div(samples, hop),
                        .start = start,
                        .reach = reach,
                        .out_step = hop,
                        .least_units = reach};
  const std::vector<double> window = segments.window();
  return describe(
      std::move(source), std::move(result), arrays.shape.size() - 1, transforms,
      std::make_shared<InverseStft>(
          segments, framing, first, core::table_of(window, 1, width_of(out), out.scalar),
          segments.gain(window) / static_cast<double>(segments.points())));
}

}  // namespace crossfft::spectral
