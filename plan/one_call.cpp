#include <crossfft/buffer.hpp>
#include <crossfft/fftn.hpp>
#include <crossfft/one_call.hpp>

#include "core/problem/records.hpp"
#include "core/system/failure.hpp"
#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "plan/arrays/given.hpp"
#include "plan/plan_cache.hpp"

namespace crossfft {
namespace {

using detail::Fftn;

struct FftnCall {
  Fftn function;
  Transform transform;  ///< with its axes spelt out, and without strides

  Extents result_shape() const {
    return function == Fftn::rfftn ? Extents(core::halved_shape(transform)) : transform.shape;
  }
};

FftnCall read_fftn(const plan::GivenArray& x, const detail::FftnRecord& given) {
  const auto record = core::upgraded(given);
  const Fftn function = core::enumerator(record.function, Fftn::irfftn, "the function");
  const core::Dims lengths = core::list(record.lengths);
  if (x.shape.empty()) core::refuse("the array has no axes, but a transform needs at least 1");

  core::Dims axes = core::list(record.axes);
  if (axes.empty() && lengths.size() <= x.shape.size()) {
    for (core::Index axis = -std::ssize(lengths); axis < 0; ++axis) axes.push_back(axis);
  }
  Transform t{.shape = x.shape,
              .axes = core::resolve_axes(axes, x.shape.size()),
              .norm = core::enumerator(record.norm, Norm::none, "norm"),
              .in_shape = x.shape};
  if (!lengths.empty() && lengths.size() != t.axes.size()) {
    core::refuse("lengths ", lengths, " has ", lengths.size(), " entries, but axes ", t.axes,
                 " needs one per axis, ", t.axes.size());
  }
  if (std::ranges::any_of(lengths, [](core::Index length) { return length < 1; })) {
    core::refuse("lengths is ", lengths, ", but a transform needs at least 1 point");
  }
  for (std::size_t i = 0; i < lengths.size(); ++i) t.shape[t.axes[i]] = lengths[i];
  if (function == Fftn::irfftn && lengths.empty()) {
    core::Index& length = t.shape[t.axes.back()];
    if (length < 2) {
      core::refuse("shape ", x.shape, " has too few bins on axis ", t.axes.back(),
                   " for 2 * (m - 1) samples; set lengths");
    }
    length = 2 * (length - 1);
  }
  return {function, std::move(t)};
}

/// Fills in the bins past n/2 of the last transformed axis, from `axis` on.
template <class Z>
void mirror_bins(const Transform& t, std::size_t axis, const Z* from, Z* to) {
  const core::Index n = t.shape[axis], stride = t.out_strides[axis];
  const bool is_transformed = std::ranges::count(t.axes, static_cast<core::Index>(axis)) > 0;
  const bool is_halved = t.axes.back() == static_cast<core::Index>(axis);
  for (core::Index i = is_halved ? n / 2 + 1 : 0; i < n; ++i) {
    const core::Index image = is_transformed && i > 0 ? n - i : i;
    if (axis + 1 == t.shape.size()) {
      to[i] = std::conj(from[image]);
    } else {
      mirror_bins(t, axis + 1, from + image * stride, to + i * stride);
    }
  }
}

/// From a real array's forward half spectrum to all the bins of either direction.
template <class T>
void complete_bins(const Transform& t, bool inverse, void* result) {
  const std::span bins(static_cast<std::complex<T>*>(result), core::product(t.shape));
  if (bins.empty()) return;
  mirror_bins(t, 0, bins.data(), bins.data());
  if (!inverse) return;
  for (std::complex<T>& bin : bins) bin = std::conj(bin);
}

/// The norm that scales a forward transform as `norm` does an inverse one.
Norm opposite_norm(Norm norm) {
  if (norm == Norm::backward) return Norm::forward;
  return norm == Norm::forward ? Norm::backward : norm;
}

}  // namespace

std::size_t detail::checked_length(std::int64_t length) {
  if (length < 1) core::refuse("n is ", length, ", but a transform needs at least 1 point");
  core::require_host_memory(core::checked_count({length}, "n") * core::bytes_of(Scalar::f32),
                            "a signal of that length");
  return length;
}

void detail::transform_once(Element in_element, Element out_element, Direction direction,
                            std::size_t length, const RawView& in, void* out) {
  if (in.memory == Memory::device) refuse_host_access();
  // The result is pageable, so pinned input gains too little for a route of its own.
  const RawView source{in.data, in.count, Memory::host};
  const auto describe = [&] {
    if (in.count == 0) core::refuse("the input is empty, but a transform needs at least 1 point");
    return core::validate(in_element, out_element,
                          {.shape = {length}, .direction = direction, .in_shape = {in.count}},
                          false);
  };
  const auto settings = [] {
    return dispatch::Settings{.policy = dispatch::resolve(nullptr),
                              .workspace = nullptr,
                              .engine = dispatch::wanted_engine(0)};
  };
  const auto plan = plan::cached_plan(
      {in_element.scalar, in_element.parts, out_element.parts, direction, length, in.count},
      settings, describe);
  plan->run({source}, {{out, static_cast<std::size_t>(plan->description().out.size)}}, nullptr);
}

Extents detail::fftn_shape(const ArrayRecord& in, const FftnRecord& settings) {
  return read_fftn({in, "the array"}, settings).result_shape();
}

void detail::fftn_once(const ArrayRecord& in, const FftnRecord& settings,
                       const OptionsRecord& options, void* result) {
  plan::GivenArray x(in, "the array");
  FftnCall call = read_fftn(x, settings);
  Transform& t = call.transform;

  Buffer<std::byte> unreversed;
  if (x.is_reversed()) {
    unreversed = Buffer<std::byte>(core::product(x.shape) * core::bytes_of(x.element));
    copy_row_major(in, unreversed.data());
    x.data = unreversed.data();
    x.memory = Memory::host;
  } else {
    t.in_strides = x.strides;
  }

  const Element out{core::precision_of(x.element),
                    call.function == Fftn::irfftn ? Parts::real : Parts::interleaved};
  const bool inverse = call.function == Fftn::ifftn;
  // Half the bins of a real array give the others, which saves a complex copy and half the work.
  const bool mirrors = x.element.parts == Parts::real && call.function != Fftn::rfftn;
  if (mirrors) {
    t.out_strides = core::packed(out, t.shape).strides;
    if (inverse) t.norm = opposite_norm(t.norm);
  } else if (inverse) {
    t.direction = Direction::inverse;
  }

  dispatch::Settings how = dispatch::read_settings(options);
  // The result is pageable, so pinned input gains too little for a route of its own.
  how.memory = x.memory == Memory::device ? Memory::device : Memory::host;
  const auto made = plan::one_call_plan(
      how, [&] { return core::validate(x.element, out, t, false); }, "fftn", x.element, out, t);
  const core::Description& d = made->description();
  made->run({{x.data, static_cast<std::size_t>(d.in.size), how.memory}},
            {{result, static_cast<std::size_t>(d.out.size)}}, nullptr);

  if (!mirrors) return;
  (out.scalar == Scalar::f32 ? complete_bins<float> : complete_bins<double>)(t, inverse, result);
}

void clear_plan_cache() { plan::PlanCache::instance().clear(); }

}  // namespace crossfft
