#include "spectral/segments.hpp"

#include <cfloat>
#include <cmath>
#include <crossfft/bins.hpp>
#include <numeric>

#include "core/problem/records.hpp"

namespace crossfft::spectral {
namespace {

using core::refuse;

/// The magnitude of the window's sum, or 0 if rounding alone can have made it.
double sum_beyond_rounding(const std::vector<double>& window) {
  double sum = 0;
  double size = 0;
  bool were_floats = true;
  for (const double value : window) {
    sum += value;
    size += std::abs(value);
    were_floats = were_floats && static_cast<float>(value) == value;
  }
  const double of_values = 8 * (were_floats ? FLT_EPSILON : DBL_EPSILON);
  const double of_adding = static_cast<double>(window.size()) * DBL_EPSILON;
  return std::abs(sum) < (of_values + of_adding) * size ? 0 : std::abs(sum);
}

void check_overlap(const Segments& s) {
  if (s.hop() >= 1 && s.hop() <= s.length) return;
  refuse("overlap is ", s.length - s.hop(), ", but must be from 0 to ", s.length - 1,
         ", less than the segment");
}

}  // namespace

void check_sample_rate(double rate) {
  if (std::isfinite(rate) && rate > 0) return;
  refuse("sample_rate is ", rate, ", but must be finite and above 0");
}

Segments read_segments(const detail::SegmentsRecord& given) {
  const auto record = core::upgraded(given);
  Segments s{};
  s.sample_rate = record.sample_rate;
  s.shape = read_window(record.window);
  s.length = s.shape.custom.empty() ? record.segment : std::ssize(s.shape.custom);
  if (record.has_overlap != 0) s.overlap = core::not_negative(record.overlap, "overlap");
  s.fft_length = record.fft_length;
  s.detrend = core::enumerator(record.detrend, Detrend::linear, "detrend");
  s.scaling = core::enumerator(record.scaling, Scaling::none, "scaling");
  s.edges = core::enumerator(record.edges, Edges::reflect, "edges");
  s.average = core::enumerator(record.average, Average::max, "average");
  s.are_whole = record.whole_segments != 0;
  s.decibel_floor = record.has_floor != 0 ? record.floor : core::Levels{}.floor;
  s.output = core::enumerator(record.output, Output::decibel, "output");

  check_sample_rate(s.sample_rate);
  if (s.length < 1) refuse("segment is ", s.length, ", but must be at least 1");
  core::checked_count({s.length}, "segment");
  core::checked_count({s.fft_length}, "fft_length");
  if (s.fft_length != 0 && s.fft_length < s.length) {
    refuse("fft_length is ", s.fft_length, ", but must be 0 or at least the segment, ", s.length);
  }
  check_overlap(s);
  if (record.hop != 0) {
    if (s.overlap) refuse("overlap and hop are both set, but each decides the other; set one");
    s.overlap = s.length - core::checked_count({core::not_negative(record.hop, "hop")}, "hop");
  }
  if (record.has_floor != 0 && s.output != Output::decibel) {
    refuse("decibel_floor is set, but output is not Output::decibel");
  }
  if (!(s.decibel_floor < FLT_MAX)) {
    refuse("decibel_floor is ", s.decibel_floor, ", but must be a number of decibels");
  }
  return s;
}

Segments Segments::shrunk_to(Index samples) const {
  if (samples < std::ssize(shape.custom)) {
    refuse("the custom window has ", length, " values, but the signal only ", samples, " samples");
  }
  Segments shrunk = *this;
  shrunk.length = std::min(length, samples);
  check_overlap(shrunk);
  return shrunk;
}

Index Segments::count(Index samples) const {
  const Index beyond_first = samples + 2 * margin() - length;
  if (samples <= reflected() || beyond_first < 0) return 0;
  const bool fills = edges != Edges::none && !are_whole;
  return 1 + (fills ? core::ceil_div(beyond_first, hop()) : beyond_first / hop());
}

Index Segments::count_some(Index samples) const {
  if (count(samples) > 0) return count(samples);
  if (edges == Edges::reflect) {
    refuse("the signal has ", samples,
           " samples, but Edges::reflect needs more than half a segment, ", margin());
  }
  refuse("segment is ", length, ", but with Edges::none it must fit the signal's ", samples,
         " samples");
}

double Segments::gain(const std::vector<double>& window) const {
  if (scaling == Scaling::none) return 1;
  const double found =
      scaling == Scaling::spectrum
          ? sum_beyond_rounding(window)
          : std::sqrt(sample_rate *
                      std::inner_product(window.begin(), window.end(), window.begin(), 0.0));
  if (!std::isnormal(found)) {
    refuse("the window's gain is ", found, ", so no result can be scaled by it");
  }
  return found;
}

core::TablePtr Segments::window_table(const std::vector<double>& window, double scale,
                                      Element signal) const {
  core::require_host_memory(points() * width_of(signal) * core::bytes_of(precision_of(signal)),
                            "the window");
  return core::table_of(window, scale, width_of(signal), precision_of(signal), points() - length);
}

Segmentation Segments::segmentation(Element signal, Index segments) const {
  const double middle = edges == Edges::none ? static_cast<double>(length) / 2 : 0;
  return {signal.parts == Parts::real ? rfftfreq(points(), 1 / sample_rate)
                                      : fftfreq(points(), 1 / sample_rate),
          length,
          hop(),
          segments,
          middle / sample_rate,
          static_cast<double>(hop()) / sample_rate};
}

Problem segment_transforms(const Segments& segments, Element signal, bool inverse, Index channels,
                           Index count) {
  const core::Type type =
      signal.parts != Parts::real ? core::Type::c2c : (inverse ? core::Type::c2r : core::Type::r2c);
  const Dims shape{channels, count, segments.points()};
  core::checked_count(shape, "the batch of segments");
  return transforms_of(type, inverse, precision_of(signal), shape, false);
}

StepPtr SegmentingOperation::spectra(const Tile& tile, const core::Spectra::Then& then,
                                     core::StepFactory& factory, const std::byte* window) const {
  const Layout& out = tile.out;
  auto chain = std::make_shared<Chain>();
  const Element element = tile.in.element;
  core::Spectra spectra{segment_transforms(segments_, element, false, tile.channels(), tile.units),
                        {},
                        segments_.length,
                        segments_.hop(),
                        segments_.detrend != Detrend::none,
                        window,
                        then};
  const Problem& apart = spectra.transforms;
  const auto finish = [&](StepPtr step, Place from) {
    if (std::holds_alternative<core::SumPowers>(then)) {
      return chain->add(std::move(step), from, Place::output);
    }
    add_packed_output(std::move(step), from, out, factory, *chain);
  };
  const bool removes_slope = segments_.detrend == Detrend::linear;
  if (core::Fuser* const fuser = removes_slope ? nullptr : factory.fuser(apart)) {
    const Fed fed = fused_input(tile, *fuser, element, factory, *chain);
    spectra.samples = fed.samples;
    finish(fuser->fuse(spectra), fed.place);
    return chain;
  }

  const auto [place, whole] =
      whole_input(tile, tile.in.strides[1] == 1, element.parts, factory, *chain);
  spectra.samples = {whole.element.scalar, whole.strides[0]};
  const bool keeps_bins = std::holds_alternative<std::monostate>(then);
  const bool is_direct = keeps_bins && tile.aligned.out && out.is_packed();
  const TransformArrays arrays =
      is_direct ? TransformArrays(apart, chain->temporary(apart.in.span_bytes()), Place::output)
                : TransformArrays(apart, factory, *chain);
  core::Frames frames =
      spectra.frames(filled_input(arrays.problem).extents.back(), arrays.problem.in.strides[1]);
  frames.removes_slope = removes_slope;
  chain->add(factory.kernel(frames), place, arrays.in);
  chain->add(factory.transform(arrays.problem, {}), arrays.in, arrays.out);
  if (const auto* const levels = std::get_if<core::Levels>(&then)) {
    finish(factory.kernel(*levels), arrays.out);
  }
  if (const auto* const sums = std::get_if<core::SumPowers>(&then)) {
    finish(factory.kernel(*sums), arrays.out);
  }
  if (keeps_bins && !is_direct) {
    chain->add(factory.copy(arrays.problem.out, out), arrays.out, Place::output);
  }
  return chain;
}

}  // namespace crossfft::spectral
