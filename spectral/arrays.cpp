#include "spectral/arrays.hpp"

#include <algorithm>
#include <array>

#include "core/problem/records.hpp"

namespace crossfft::spectral {
namespace {

struct BatchAxis {
  Index extent, in_stride, out_stride;
};

/// As few as the arrays allow, but at least one. Tiles take several of the last at once.
std::vector<BatchAxis> batch_axes_of(const core::Side& in, const core::Side& out, std::size_t count,
                                     bool keeps_order) {
  constexpr Index few_samples = Index{1} << 16;
  std::vector<BatchAxis> given;
  for (std::size_t axis = 0; axis < count; ++axis) {
    const BatchAxis next{in.shape[axis], in.strides[axis], out.strides[axis]};
    if (next.extent == 0) return {next};
    if (next.extent > 1) given.push_back(next);
  }
  if (given.empty()) return {{1, in.size, out.size}};
  if (!keeps_order) std::ranges::stable_sort(given, std::greater(), &BatchAxis::in_stride);
  std::vector<BatchAxis> axes;
  for (BatchAxis axis : given) {
    if (!axes.empty() && axes.back().in_stride == axis.extent * axis.in_stride &&
        axes.back().out_stride == axis.extent * axis.out_stride) {
      axis.extent *= axes.back().extent;
      axes.pop_back();
    }
    axes.push_back(axis);
  }
  const Index samples = in.layout().axes(count, in.shape.size()).count();
  if (!keeps_order && axes.back().extent * samples < few_samples) {
    std::swap(axes.back(), *std::ranges::max_element(axes, {}, &BatchAxis::extent));
  }
  return axes;
}

/// Two signals as the planes of one array, in which a complex sample is a last axis.
Layout as_planes(Layout pair) {
  if (pair.element.parts == Parts::interleaved) {
    for (Index& stride : pair.strides) stride *= 2;
    pair.extents.push_back(2);
    pair.strides.push_back(1);
  }
  pair.element.parts = Parts::split;
  return pair;
}

}  // namespace

Arrays read_arrays(const detail::SamplesRecord& given) {
  const auto record = core::upgraded(given);
  return {core::list(record.shape), core::list(record.in_strides), core::list(record.out_strides)};
}

Index channels_of(const Dims& shape, std::size_t rank) {
  constexpr std::array names{"{samples}", "{rows, columns}", "{planes, rows, columns}"};
  if (shape.size() < rank || shape.size() > core::max_rank) {
    core::refuse("shape ", shape, " has rank ", shape.size(), ", but must be ", names.at(rank - 1),
                 " after any batch axes, and have at most ", core::max_rank, " axes");
  }
  core::checked_count(shape, "shape");
  if (core::product(std::span(shape).last(rank)) == 0) {
    core::refuse("the signal of shape ", shape, " is empty, but needs at least 1 sample");
  }
  return core::product(std::span(shape).first(shape.size() - rank));
}

Dims with_extents(const Dims& shape, std::size_t rank, const Dims& extents) {
  Dims result(shape.begin(), shape.end() - static_cast<std::ptrdiff_t>(rank));
  result.insert(result.end(), extents.begin(), extents.end());
  return result;
}

core::Description describe(core::Side in, core::Side out, std::size_t batch_axes,
                           const Problem& transforms,
                           std::shared_ptr<const FramedOperation> operation) {
  const std::vector<BatchAxis> axes =
      batch_axes_of(in, out, batch_axes, operation->framing().channels_differ);
  const auto with_axes = [&](const core::Side& side, Index BatchAxis::*stride) {
    Layout layout = side.layout().axes(batch_axes, side.shape.size());
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      layout.extents.insert(layout.extents.begin(), axis->extent);
      layout.strides.insert(layout.strides.begin(), (*axis).*stride);
    }
    return side.is_pair ? as_planes(layout) : layout;
  };
  Computation work;
  work.in = with_axes(in, &BatchAxis::in_stride);
  work.out = with_axes(out, &BatchAxis::out_stride);
  work.transforms = in_batch_axes(transforms, std::span(work.in.extents).first(axes.size()));
  work.operation = std::move(operation);
  return {{}, std::move(in), std::move(out), std::move(work)};
}

}  // namespace crossfft::spectral
