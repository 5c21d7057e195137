// What is computed from the transform of a whole signal: the analytic signal, the envelope, and the
// signal at another rate.
#include <algorithm>
#include <cfloat>
#include <cmath>

#include "core/problem/records.hpp"
#include "spectral/operations.hpp"

namespace crossfft::spectral {
namespace {

using core::Rebin;
using core::Type;

Problem transforms_along(Rebin::Side side, bool inverse, Scalar precision, Index channels) {
  const Type type = side.is_half ? (inverse ? Type::c2r : Type::r2c) : Type::c2c;
  return transforms_of(type, inverse, precision, {channels, 1, side.points}, false);
}

/// A tile's channels as that many transforms read or write them.
Layout as_transforms(Layout channels) {
  channels.strides.insert(channels.strides.begin() + 1, channels.span());
  channels.extents.insert(channels.extents.begin() + 1, 1);
  return channels;
}

/// Transforms each channel, keeps a band of its bins, and transforms those back.
class Rebinning : public FramedOperation {
 public:
  explicit Rebinning(const Rebin& rebin)
      : FramedOperation({.reach = rebin.from.points, .out_step = rebin.to.points}, nullptr),
        rebin_(rebin) {}

  const char* name() const override { return "a resampling"; }
  int transforms() const override { return 2; }

  const Rebin& rebin() const { return rebin_; }

 protected:
  Place room_for(Rebin::Side side, Index channels, Chain& chain) const {
    return chain.temporary(channels * side.bins() * 2 * core::bytes_of(rebin_.precision));
  }

  /// From the samples to the bins that are kept, which may replace the first ones.
  void add_forward(const Placed& samples, bool is_aligned, Place bins, Place kept,
                   core::StepFactory& factory, Chain& chain) const {
    Rebin kernel = rebin_;
    kernel.rows = samples.layout.extents[0];
    Problem forward = transforms_along(rebin_.from, false, rebin_.precision, kernel.rows);
    forward.in = as_transforms(samples.layout);
    forward.may_overwrite_input = false;
    chain.add(factory.transform(forward, {is_aligned, true}), samples.place, bins);
    chain.add(factory.kernel(kernel), bins, kept);
  }

  void add_inverse(Place kept, const Placed& samples, bool is_aligned, core::StepFactory& factory,
                   Chain& chain) const {
    Problem inverse =
        transforms_along(rebin_.to, true, rebin_.precision, samples.layout.extents[0]);
    inverse.out = as_transforms(samples.layout);
    inverse.may_overwrite_input = true;
    chain.add(factory.transform(inverse, {true, is_aligned}), kept, samples.place);
  }

 private:
  StepPtr step(const Tile& tile, core::StepFactory& factory,
               const std::byte* /*table*/) const override {
    auto chain = std::make_shared<Chain>();
    const Place bins = room_for(rebin_.from, tile.channels(), *chain);
    const Place kept = room_for(rebin_.to, tile.channels(), *chain);
    add_forward({Place::input, tile.in}, tile.aligned.in, bins, kept, factory, *chain);
    add_inverse(kept, {Place::output, tile.out}, tile.aligned.out, factory, *chain);
    return chain;
  }

  Rebin rebin_;
};

class Analytic final : public Rebinning {
 public:
  Analytic(const Rebin& rebin, bool has_band) : Rebinning(rebin), has_band_(has_band) {}

  const char* name() const override { return "an analytic signal"; }

 private:
  StepPtr step(const Tile& tile, core::StepFactory& factory,
               const std::byte* /*table*/) const override {
    auto chain = std::make_shared<Chain>();
    const Scalar precision = rebin().precision;
    const StepPtr magnitudes = factory.kernel(core::Magnitudes{precision, tile.in.count()});
    if (has_band_) {
      const Placed analytic{room_for(rebin().to, tile.channels(), *chain),
                            core::packed({precision, Parts::interleaved}, tile.in.extents)};
      const Place kept = room_for(rebin().to, tile.channels(), *chain);
      add_forward({Place::input, tile.in}, tile.aligned.in, analytic.place, kept, factory, *chain);
      add_inverse(kept, analytic, true, factory, *chain);
      add_packed_output(magnitudes, analytic.place, tile.out, factory, *chain);
      return chain;
    }

    const bool is_native = tile.in.element.scalar == precision && tile.in.is_packed();
    const Placed samples = whole_input(tile, is_native, tile.in.element.parts, factory, *chain);
    if (tile.in.element.parts != Parts::real) {
      add_packed_output(magnitudes, samples.place, tile.out, factory, *chain);
      return chain;
    }

    // The real parts are the samples, so a real inverse gives all that is missing.
    const bool is_envelope = tile.out.element.parts == Parts::real;
    const bool fits_output = is_envelope && tile.out.is_packed();
    const Layout rows = core::packed({precision}, tile.in.extents);
    const Place imaginary = fits_output ? Place::output : chain->temporary(rows.span_bytes());
    const Place bins = room_for(rebin().from, tile.channels(), *chain);
    add_forward(samples, !is_native || tile.aligned.in, bins, bins, factory, *chain);
    add_inverse(bins, {imaginary, rows}, !fits_output || tile.aligned.out, factory, *chain);
    if (is_envelope) {
      chain->add(magnitudes, {samples.place, imaginary}, imaginary);
      if (!fits_output) chain->add(factory.copy(rows, tile.out), imaginary, Place::output);
    } else {
      chain->add(factory.copy(core::packed({precision, Parts::split}, rows.extents), tile.out),
                 {samples.place, imaginary}, Place::output);
    }
    return chain;
  }

  bool has_band_;
};

/// Keeps every frequency that both lengths hold.
Rebin rebin_between(Element in, Index samples, Index results) {
  const bool is_real = in.parts == Parts::real;
  const Index highest = std::min(samples, results) / 2;
  const double scale = 1 / static_cast<double>(samples);
  return {precision_of(in),
          1,
          {samples, is_real},
          {results, is_real},
          -highest,
          highest,
          scale,
          scale,
          scale};
}

void keep_band(Band band, double sample_rate, Rebin& rebin) {
  const double least = rebin.from.is_half ? 0 : -sample_rate / 2;
  if (!(least <= band.low && band.low <= band.high && band.high <= sample_rate / 2)) {
    core::refuse("band is from ", band.low, " to ", band.high, ", but must rise within ", least,
                 " to ", sample_rate / 2, ", half the sample_rate");
  }
  // An edge that is meant to lie on a bin may miss it by rounding.
  const auto samples = static_cast<double>(rebin.from.points);
  const double slack = 2 * DBL_EPSILON * samples;
  rebin.lowest = static_cast<Index>(std::ceil(band.low / sample_rate * samples - slack));
  rebin.highest = static_cast<Index>(std::floor(band.high / sample_rate * samples + slack));
  const bool has_both_ends = rebin.highest - rebin.lowest == rebin.from.points;
  if (!rebin.from.is_half && !has_both_ends) rebin.nyquist = 1;
  if (rebin.lowest > rebin.highest) {
    core::refuse("band is from ", band.low, " to ", band.high,
                 ", but holds none of the signal's bins, which are ", sample_rate / samples,
                 " apart");
  }
}

core::Description describe_rebinning(Element in, Element out, const Arrays& arrays,
                                     std::shared_ptr<const Rebinning> operation) {
  const Rebin& rebin = operation->rebin();
  core::Side source = core::input_side(in, arrays.shape, arrays.in_strides);
  core::Side result =
      core::output_side(out, with_extents(arrays.shape, 1, {rebin.to.points}), arrays.out_strides);
  const Problem larger =
      transforms_along(rebin.from.bins() > rebin.to.bins() ? rebin.from : rebin.to, false,
                       rebin.precision, channels_of(arrays.shape, 1));
  return describe(std::move(source), std::move(result), arrays.shape.size() - 1, larger,
                  std::move(operation));
}

}  // namespace

EnvelopeSettings read_band(const detail::BandRecord& given) {
  const auto record = core::upgraded(given);
  check_sample_rate(record.sample_rate);
  if (record.has_band == 0) return {};
  return {record.sample_rate, Band{record.low, record.high}};
}

core::Description describe_analytic(Element in, Element out, const Arrays& arrays,
                                    const EnvelopeSettings& settings) {
  channels_of(arrays.shape, 1);
  Rebin rebin = rebin_between(in, arrays.shape.back(), arrays.shape.back());
  if (settings.band) {
    keep_band(*settings.band, settings.sample_rate, rebin);
    if (rebin.from.is_half) rebin.above *= 2;  // for the negative frequencies, which are dropped
    rebin.to.is_half = false;
  } else {  // the Hilbert transform: -i sgn(f)
    rebin.turns = true;
    rebin.at_zero = 0;
    rebin.above *= -1;
  }
  return describe_rebinning(in, out, arrays,
                            std::make_shared<Analytic>(rebin, settings.band.has_value()));
}

core::Description describe_resampler(Element in, const Arrays& arrays, Index length) {
  channels_of(arrays.shape, 1);
  if (length < 1) core::refuse("length is ", length, ", but must be at least 1");
  return describe_rebinning(
      in, {precision_of(in), in.parts}, arrays,
      std::make_shared<Rebinning>(rebin_between(in, arrays.shape.back(), length)));
}

}  // namespace crossfft::spectral
