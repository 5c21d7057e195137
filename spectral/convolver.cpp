// Convolution by overlap-save: blocks of a signal, strips of an image or slabs of a volume, each
// multiplied by the kernel's spectrum. Their size depends on the problem alone, so that a NaN
// spoils the same outputs on every backend.
#include <algorithm>
#include <bit>
#include <crossfft/bins.hpp>
#include <crossfft/buffer.hpp>

#include "core/problem/records.hpp"
#include "core/system/host.hpp"
#include "dispatch/build.hpp"
#include "dispatch/profile/short_measurement.hpp"
#include "spectral/operations.hpp"

namespace crossfft::spectral {
namespace {

using core::refuse;
using core::Type;

// A block is at least three quarters new, and long enough to repay a call.
constexpr Index least_block_per_overlap = 4;
constexpr Index least_block_samples = 2048;
constexpr Index least_strip_rows = 32;
constexpr std::size_t most_axes = 3;

/// Real transforms of odd length are slow on both backends.
Index fast_even_length(Index least) { return 2 * next_fast_length(core::ceil_div(least, 2)); }

class Convolver final : public FramedOperation {
 public:
  /// `first_kept` is a block's first output, along each axis.
  Convolver(const Framing& framing, Dims lengths, Dims first_kept, core::TablePtr spectrum)
      : FramedOperation(framing, std::move(spectrum)),
        lengths_(std::move(lengths)),
        first_kept_(std::move(first_kept)) {}

  const char* name() const override { return "a convolution"; }
  int transforms() const override { return 2; }
  bool is_fusible() const override { return lengths_.size() == 1; }

 private:
  StepPtr step(const Tile& tile, core::StepFactory& factory,
               const std::byte* spectra) const override {
    const Element element = tile.out.element;
    const bool is_real = element.parts == Parts::real;
    Dims shape{tile.channels(), tile.units};
    shape.insert(shape.end(), lengths_.begin(), lengths_.end());

    auto chain = std::make_shared<Chain>();
    const Problem apart =
        transforms_of(is_real ? Type::r2c : Type::c2c, false, element.scalar, shape, false);
    const Index bins = apart.out.strides[1];
    const bool differ = framing().channels_differ;
    const std::byte* const spectrum = spectra + tile.first_channel * bins * apart.complex_bytes();
    if (core::Fuser* const fuser = is_fusible() ? factory.fuser(apart) : nullptr) {
      const Fed fed = fused_input(tile, *fuser, element, factory, *chain);
      const core::OverlapSave filter{
          apart, fed.samples, framing().out_step, tile.out.extents[1], spectrum, differ ? bins : 0};
      add_packed_output(fuser->fuse(filter), fed.place, tile.out, factory, *chain);
      return chain;
    }

    const Placed samples = whole_input(tile, true, tile.in.element.parts, factory, *chain);
    const TransformArrays arrays(apart, factory, *chain);
    const Problem& forward = arrays.problem;
    const Problem inverse = packed_inverse(forward);
    const core::Multiply multiply{.precision = element.scalar,
                                  .rows = forward.batch(),
                                  .length = bins,
                                  .factors = spectrum,
                                  .set_rows = differ ? tile.units : 0};
    chain->add(
        factory.copy(in_blocks(samples.layout, tile.units, lengths_[0]), filled_input(forward)),
        samples.place, arrays.in);
    chain->add(factory.transform(forward, {}), arrays.in, arrays.out);
    chain->add(factory.kernel(multiply), arrays.out, arrays.out);
    chain->add(factory.transform(inverse, {}), arrays.out, arrays.in);

    // The last block may be cut short.
    const Index hop = framing().out_step;
    const Index whole = tile.out.extents[1] / hop;
    const auto keep = [&](Index first_block, Index blocks, Index length) {
      if (blocks * length == 0) return;
      Index offset = first_block * inverse.out.strides[1];
      for (std::size_t axis = 0; axis < lengths_.size(); ++axis) {
        offset += first_kept_[axis] * inverse.out.strides[axis + 2];
      }
      const Layout target = in_blocks(tile.out, blocks, length);
      chain->add(factory.copy({element, target.extents, inverse.out.strides}, target), arrays.in,
                 Place::output, offset * core::bytes_of(element),
                 first_block * target.strides[1] * core::bytes_of(element));
    };
    keep(0, whole, hop);
    keep(whole, 1, tile.out.extents[1] % hop);
    return chain;
  }

  /// Axis 1 as blocks that start a hop apart.
  Layout in_blocks(Layout side, Index blocks, Index length) const {
    const Index stride = side.strides[1] * framing().in_step;
    side.extents[1] = length;
    side.extents.insert(side.extents.begin() + 1, blocks);
    side.strides.insert(side.strides.begin() + 1, stride);
    return side;
  }

  Dims lengths_, first_kept_;
};

template <class T>
std::vector<double> fetched(const detail::RawView& taps, int width) {
  std::vector<T> values(taps.count * width);
  detail::copy(taps, {values.data(), taps.count}, sizeof(T) * width, nullptr);
  return {values.begin(), values.end()};
}

}  // namespace

core::TablePtr spectra_of(const Taps& taps, const Dims& lengths) {
  Transform all{.shape = lengths, .norm = Norm::forward, .in_shape = taps.shape};
  for (std::size_t axis = 0; axis < lengths.size(); ++axis) all.axes.push_back(Count(axis + 1));
  for (Extents* shape : {&all.shape, &all.in_shape}) shape->insert(shape->begin(), taps.kernels);
  const Problem problem = core::validate({Scalar::f64, taps.element.parts},
                                         {Scalar::f64, Parts::interleaved}, all, false)
                              .work.transforms;
  core::require_host_memory(2 * problem.out.bytes(), "the kernel's spectrum");
  std::vector<double> spectrum(2 * problem.out.count());
  const routes::Site unaligned{Memory::host, false};
  const int cores = core::usable_cores();
  const auto estimates = dispatch::built_in_model(cores)->estimate(problem, Memory::host, cores);
  const auto route = dispatch::build(problem, {}, {unaligned, unaligned},
                                     fastest(estimates, Backend::cpu)->choice);
  route->run({reinterpret_cast<std::byte*>(const_cast<double*>(taps.values.data()))},
             {reinterpret_cast<std::byte*>(spectrum.data())});
  return core::table_of(spectrum, 1, 1, taps.element.scalar);
}

Taps read_taps(Element element, const detail::KernelRecord& given, const Dims& signal_shape) {
  const auto record = core::upgraded(given);
  const Index count = Count(record.count);
  const Mode mode = core::enumerator(record.mode, Mode::valid, "mode");
  Dims shape = core::list(record.shape);
  if (shape.size() > most_axes) {
    refuse("kernel_shape ", shape, " has rank ", shape.size(), ", but must have 1 to ", most_axes,
           " axes");
  }
  const Index kernels = record.per_channel != 0
                            ? channels_of(signal_shape, std::max<std::size_t>(shape.size(), 1))
                            : 1;
  if (kernels == 0 && count == 0 && !shape.empty() &&
      core::checked_count(shape, "kernel_shape") > 0) {
    // Nothing is computed for no channels, but the output's shape still follows from the kernel's.
    return {element, shape, 1, std::vector<double>(core::product(shape) * width_of(element)), mode};
  }
  if (count == 0) refuse("the kernel is empty, but needs at least 1 tap");
  if (kernels == 0 || count % kernels != 0) {
    refuse("per_channel is set, but ", count, " taps do not divide among ", kernels, " channels");
  }
  if (shape.empty()) shape = {count / kernels};
  if (core::checked_count(shape, "kernel_shape") != count / kernels) {
    refuse("kernel_shape is ", shape, ", but ", kernels > 1 ? "each channel's" : "the",
           " kernel has ", count / kernels, " taps");
  }

  const int width = width_of(element);
  core::require_host_memory(2 * count * width * Index{sizeof(double)}, "the kernel");
  const detail::RawView view{
      record.taps, record.count,
      core::enumerator(record.memory, Memory::device, "the kernel's memory")};
  std::vector<double> values =
      element.scalar == Scalar::f32 ? fetched<float>(view, width) : fetched<double>(view, width);
  if (record.correlate != 0) {
    const Index each = count / kernels * width;
    for (auto first = values.begin(); first != values.end(); first += each) {
      std::reverse(first, first + each);
    }
    for (std::size_t i = 0; width == 2 && i < values.size(); i += 2) {
      values[i] = std::exchange(values[i + 1], -values[i]);
    }
  }
  return {element, shape, kernels, std::move(values), mode};
}

Kept kept_by(Mode mode, Index samples, Index taps) {
  if (mode == Mode::same) return {(taps - 1) / 2, samples};
  if (mode == Mode::valid) return {std::min(samples, taps) - 1, std::abs(samples - taps) + 1};
  return {0, samples + taps - 1};
}

core::Description describe_convolver(Element in, const Arrays& arrays, const Taps& taps) {
  const std::size_t rank = taps.shape.size();
  const Index channels = channels_of(arrays.shape, rank);
  const auto extents = std::span(arrays.shape).last(rank);
  if (taps.mode == Mode::valid && !std::ranges::equal(extents, taps.shape, std::greater_equal()) &&
      !std::ranges::equal(extents, taps.shape, std::less_equal())) {
    refuse("mode is valid, but neither of shape ", arrays.shape, " and kernel_shape ", taps.shape,
           " fits within the other");
  }

  const Kept along = kept_by(taps.mode, extents[0], taps.shape[0]);
  const Index overlap = taps.shape[0] - 1;
  const auto block = static_cast<Index>(
      std::bit_ceil(static_cast<std::uint64_t>(least_block_per_overlap * overlap)));
  Dims lengths{std::min(fast_even_length(along.count + overlap),
                        std::max(block, rank == 1 ? least_block_samples : least_strip_rows))};
  Dims first_kept{overlap};
  Dims kept{along.count};
  for (std::size_t axis = 1; axis < rank; ++axis) {
    // Wide enough that what wraps around lands on columns that are dropped.
    const Kept across = kept_by(taps.mode, extents[axis], taps.shape[axis]);
    lengths.push_back(
        fast_even_length(extents[axis] + taps.shape[axis] - 1 -
                         std::min(across.first, std::min(extents[axis], taps.shape[axis]) - 1)));
    first_kept.push_back(across.first);
    kept.push_back(across.count);
  }
  const Index hop = lengths[0] - overlap;
  const Framing framing{.units = core::ceil_div(along.count, hop),
                        .start = along.first - overlap,
                        .in_step = hop,
                        .reach = lengths[0],
                        .out_step = hop,
                        .channels_differ = taps.kernels > 1};

  Dims shape{channels, framing.units};
  shape.insert(shape.end(), lengths.begin(), lengths.end());
  core::checked_count(shape, "the batch of blocks");
  core::Side source = core::input_side(in, arrays.shape, arrays.in_strides);
  core::Side result =
      core::output_side(taps.element, with_extents(arrays.shape, rank, kept), arrays.out_strides);
  return describe(
      std::move(source), std::move(result), arrays.shape.size() - rank,
      transforms_of(taps.element.parts == Parts::real ? Type::r2c : Type::c2c, false,
                    taps.element.scalar, shape, false),
      std::make_shared<Convolver>(framing, lengths, first_kept, spectra_of(taps, lengths)));
}

}  // namespace crossfft::spectral
