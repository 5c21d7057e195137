// Welch's method, for one signal or two: tiles gather products of their segments' bins in a few
// rows of sums, which are then made a spectrum. For a median, each segment keeps a row of its own.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/system/failure.hpp"
#include "spectral/operations.hpp"

namespace crossfft::spectral {
namespace {

using core::Totals;
using Gather = core::Products::Gather;

constexpr Index sum_bytes = sizeof(double);

constexpr Index least_segments_per_sum = 8;
constexpr Index busy_gpu_threads = Index{1} << 16;

/// From {channels, rows, columns} of sums to {channels, bins}.
class Finishing final : public FramedOperation {
 public:
  Finishing(const Totals& totals, bool takes_medians)
      : FramedOperation({.reach = totals.parts, .out_step = totals.bins}, nullptr),
        totals_(totals),
        takes_medians_(takes_medians) {}

  const char* name() const override { return "an average"; }

 private:
  StepPtr step(const Tile& tile, core::StepFactory& factory,
               const std::byte* /*table*/) const override {
    Totals totals = totals_;
    totals.channels = tile.channels();
    totals.channel_stride = tile.out.strides[0];
    totals.bin_stride = tile.out.strides[1];
    if (!takes_medians_) return factory.kernel(totals);

    const core::Medians medians{tile.channels() * tile.in.extents[2],
                                std::exchange(totals.parts, 1)};
    auto chain = std::make_shared<Chain>();
    const Place middles = chain->temporary(medians.rows * sum_bytes);
    chain->add(factory.kernel(medians), Place::input, middles);
    chain->add(factory.kernel(totals), middles, Place::output);
    return chain;
  }

  Totals totals_;
  bool takes_medians_;
};

/// One of the two signals that `describe` made the planes of an array.
Layout one_of(Layout pair) {
  pair.element.parts = pair.rank() > 2 ? Parts::interleaved : Parts::real;
  pair = pair.axes(0, 2);
  for (Index& stride : pair.strides) stride /= width_of(pair.element);
  return pair;
}

StepPtr on_plane(int plane, const StepPtr& step) {
  return routes::step_of(
      [plane, step](Data in, Data out, std::byte* scratch, core::QueueId queue) {
        step->enqueue({in.plane(plane)}, out, scratch, queue);
      },
      step->scratch_bytes());
}

class Welch final : public SegmentingOperation {
 public:
  /// The window has unit energy, so that the bins are about as large as the samples.
  Welch(Quantity quantity, const Segments& segments, const Framing& framing, core::TablePtr window,
        double scale)
      : SegmentingOperation(segments, framing, std::move(window)),
        quantity_(quantity),
        terms_(quantity == Quantity::terms ? core::Products::most_terms
                                           : Totals{.form = form_of(quantity)}.terms()),
        scale_(scale) {}

  const char* name() const override {
    return terms_ == 1 ? "Welch's spectrum" : "a cross-spectrum";
  }
  int transforms() const override { return terms_ == 1 ? 1 : 2; }
  bool is_fusible() const override { return sums_powers() && SegmentingOperation::is_fusible(); }

  std::optional<Stages> stages(const Computation& work, const Room& room) const override {
    const Element signal = work.transforms.read_element();
    const Index columns = terms_ * segments().bins(signal);
    const bool is_median = segments().average == Average::median;
    const Framing summing = is_median ? framing() : into_sums(work, columns, room);
    const Index rows = is_median ? summing.units : summing.accumulators * summing.out_step;

    Stages stages{work, {}, !is_median};
    stages.summing.operation =
        std::make_shared<Welch>(quantity_, segments(), summing, table(), scale_);
    const Dims sums = with_extents(work.out.extents, 1, {rows, columns});
    core::checked_count(sums, "the segments' powers");
    stages.summing.out = core::packed({Scalar::f64}, sums);
    if (is_median) {  // a bin's segments lie side by side
      stages.summing.out.strides.back() = rows;
      stages.summing.out.strides[sums.size() - 2] = 1;
    }

    stages.finishing.in = stages.summing.out;
    stages.finishing.out = work.out;
    stages.finishing.transforms =
        in_batch_axes(transforms_of(core::Type::c2c, false, Scalar::f64, {1, 1, columns}, false),
                      std::span(sums).first(sums.size() - 2));
    stages.finishing.operation =
        std::make_shared<Finishing>(totals_of(work.out, rows, signal), is_median);
    return stages;
  }

 private:
  bool sums_powers() const { return terms_ == 1 && segments().average == Average::mean; }

  Framing into_sums(const Computation& work, Index columns, const Room& room) const {
    const Index channels = work.out.count() / work.out.extents.back();
    const Index most_rows =
        std::clamp<Index>(room.bytes / (channels * columns * sum_bytes), 1,
                          core::ceil_div(framing().units, least_segments_per_sum));
    Framing summing = framing();
    summing.accumulators =
        room.on_device ? room.accumulators : std::min(room.accumulators, most_rows);
    if (room.on_device && !room.is_fused) {
      summing.out_step = std::max<Index>(
          std::min(most_rows / room.accumulators, busy_gpu_threads * terms_ / columns), 1);
    }
    return summing;
  }

  Totals totals_of(const Layout& out, Index rows, Element signal) const {
    Totals totals{.precision = out.element.scalar,
                  .form = form_of(quantity_),
                  .parts = rows,
                  .bins = out.extents.back(),
                  .scale = scale_};
    if (quantity_ != Quantity::terms) totals.mirrored = segments().mirrored(signal);
    switch (segments().average) {
      case Average::mean: totals.scale /= static_cast<double>(framing().units); break;
      case Average::median: totals.scale /= core::median_bias(framing().units); break;
      case Average::max: totals.form = Totals::Form::greatest_power;
    }
    return totals;
  }

  StepPtr step(const Tile& tile, core::StepFactory& factory,
               const std::byte* window) const override {
    const Scalar precision = precision_of(tile.in.element);
    const Index bins = tile.out.extents[2] / terms_;
    const Index parts =
        std::min(tile.out.extents[1], core::ceil_div(tile.units, least_segments_per_sum));
    if (sums_powers()) {
      const core::SumPowers sums{precision, tile.channels(), tile.units,
                                 bins,      parts,           tile.out.strides[0]};
      return spectra(tile, sums, factory, window);
    }

    Tile signal = tile;
    if (terms_ > 1) signal.in = one_of(tile.in);
    signal.out = core::packed({precision, Parts::interleaved}, {tile.channels(), tile.units, bins});
    signal.aligned.out = true;
    const StepPtr transform = spectra(signal, {}, factory, window);
    auto both = std::make_shared<Chain>();
    const Place x = both->temporary(signal.out.span_bytes());
    const Place y = terms_ > 1 ? both->temporary(signal.out.span_bytes()) : x;
    both->add(on_plane(0, transform), Place::input, x);
    if (terms_ > 1) both->add(on_plane(1, transform), Place::input, y);

    core::Products products{precision,  Gather::sum, terms_, tile.channels(),
                            tile.units, bins,        parts,  tile.out.strides[0]};
    if (segments().average == Average::max) products.gather = Gather::greatest;
    if (segments().average != Average::median) {
      both->add(factory.kernel(products), {x, y}, Place::output);
      return both;
    }
    products.gather = Gather::none;
    products.parts = tile.units;
    products.channel_stride = tile.units * terms_ * bins;
    both->add(factory.kernel(products), {x, y}, Place::output);
    auto transposing = std::make_shared<Chain>();
    add_packed_output(both, Place::input, tile.out, factory, *transposing);
    return transposing;
  }

  Quantity quantity_;
  int terms_;
  double scale_;
};

}  // namespace

Quantity quantity_of(detail::Relation relation) {
  constexpr std::array quantities{Quantity::csd, Quantity::coherence, Quantity::h1, Quantity::h2};
  return quantities.at(static_cast<std::size_t>(relation));
}

Totals::Form form_of(Quantity quantity) {
  switch (quantity) {
    case Quantity::csd: return Totals::Form::cross;
    case Quantity::coherence: return Totals::Form::coherence;
    case Quantity::h1: return Totals::Form::h1;
    case Quantity::h2: return Totals::Form::h2;
    default: return Totals::Form::power;
  }
}

void check_average(Quantity quantity, Average average) {
  if (quantity == Quantity::power || average == Average::mean) return;
  if (quantity != Quantity::csd) {
    core::refuse(
        "average is ", average == Average::max ? "max" : "median",
        ", but a coherence and a frequency response are ratios of means; use Average::mean");
  }
  if (average == Average::max) {
    core::refuse("average is max, but a cross-spectrum is complex; use Average::mean or median");
  }
}

core::Description describe_welch(Quantity quantity, Element in, Scalar results,
                                 const Arrays& arrays, Segments segments) {
  check_average(quantity, segments.average);
  const Index channels = channels_of(arrays.shape, 1);
  segments = segments.shrunk_to(arrays.shape.back());
  segments.edges = Edges::none;
  const Index count = segments.count(arrays.shape.back());
  const Problem transforms = segment_transforms(segments, in, false, channels, count);
  core::Side source = core::input_side(in, arrays.shape, arrays.in_strides);
  source.is_pair = quantity != Quantity::power;
  const Index values =
      segments.bins(in) * (quantity == Quantity::terms ? core::Products::most_terms : 1);
  const bool is_complex = Totals{.form = form_of(quantity)}.is_complex();
  core::Side result =
      core::output_side({results, is_complex ? Parts::interleaved : Parts::real},
                        with_extents(arrays.shape, 1, {values}), arrays.out_strides);

  const std::vector<double> window = segments.window();
  const double gain = segments.gain(window);
  const double norm =
      std::sqrt(std::inner_product(window.begin(), window.end(), window.begin(), 0.0));
  if (!std::isnormal(norm)) {
    core::refuse("the window's energy is ", norm * norm, ", but must be finite and above 0");
  }
  const Framing framing{.units = count, .in_step = segments.hop(), .reach = segments.length};
  return describe(std::move(source), std::move(result), arrays.shape.size() - 1, transforms,
                  std::make_shared<Welch>(quantity, segments, framing,
                                          segments.window_table(window, 1 / norm, in),
                                          std::pow(norm / gain, 2)));
}

}  // namespace crossfft::spectral
