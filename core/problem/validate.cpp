#include "core/problem/validate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/problem/overlap.hpp"
#include "core/system/failure.hpp"

namespace crossfft::core {
namespace {

Type type_of(Element in, Element out) {
  if (in.parts == Parts::real) return out.parts == Parts::real ? Type::r2r : Type::r2c;
  return out.parts == Parts::real ? Type::c2r : Type::c2c;
}

Direction resolve_direction(Direction direction, Type type) {
  if (type == Type::r2c && direction == Direction::inverse) {
    refuse(
        "direction is inverse, but a real-to-complex plan is forward; for the inverse use "
        "Plan<std::complex<T>, T>");
  }
  if (type == Type::c2r && direction == Direction::forward) {
    refuse(
        "direction is forward, but a complex-to-real plan is inverse; for the forward transform "
        "use Plan<T, std::complex<T>>");
  }
  if (direction != Direction::natural) return direction;
  return type == Type::c2r ? Direction::inverse : Direction::forward;
}

void check_kind_and_lengths(const Transform& t, Type type) {
  if (type == Type::r2r && t.kind == Kind::none) {
    refuse(
        "kind is none, but a real-to-real plan needs one of Kind::dct1 to dst4; for a Fourier "
        "transform of real data use Plan<T, std::complex<T>>");
  }
  if (type != Type::r2r && t.kind != Kind::none) {
    refuse(
        "kind names a DCT or DST, but a side of the plan is complex; use Plan<T> with T float or "
        "double");
  }
  const Index least = t.kind == Kind::dct1 ? 2 : 1;
  for (const Index axis : t.axes) {
    if (t.shape[axis] >= least) continue;
    refuse("shape ", t.shape, " has length ", t.shape[axis], " on transformed axis ", axis,
           ", but ",
           least == 2 ? "a DCT-I needs at least 2 points" : "a transform needs at least 1 point");
  }
}

void check_one_per_axis(const Dims& list, const Dims& shape, const char* field) {
  if (list.size() == shape.size()) return;
  refuse(field, " ", list, " has ", list.size(), " entries, but shape ", shape,
         " needs one per axis, ", shape.size());
}

void check_in_shape(const Transform& t) {
  check_one_per_axis(t.in_shape, t.shape, "in_shape");
  checked_count(t.in_shape, "in_shape");
  for (Index axis = 0; axis < std::ssize(t.shape); ++axis) {
    const bool transformed = std::find(t.axes.begin(), t.axes.end(), axis) != t.axes.end();
    if (transformed && t.in_shape[axis] == 0) {
      refuse("in_shape ", t.in_shape, " has length 0 on transformed axis ", axis,
             ", but a transform needs at least 1 input");
    }
    if (!transformed && t.in_shape[axis] != t.shape[axis]) {
      refuse("in_shape ", t.in_shape, " differs from shape ", t.shape, " on batch axis ", axis,
             "; only transformed axes are padded or cropped");
    }
  }
}

void check_strides(const Dims& strides, const Dims& shape, const char* field) {
  check_one_per_axis(strides, shape, field);
  double last = 0;
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (strides[i] < 0) {
      refuse(field, " ", strides, " has the negative stride ", strides[i], " on axis ", i,
             "; strides must be 0 or more");
    }
    last += static_cast<double>(strides[i]) * static_cast<double>(std::max<Index>(shape[i] - 1, 1));
  }
  if (last > static_cast<double>(max_elements)) {
    refuse(field, " ", strides, " with shape ", shape, " overflow the limit of 2^48 elements");
  }
}

/// `padded_axis` is the last transformed axis if this is the real side of an in-place transform,
/// else -1.
Side make_side(Element element, const Dims& shape, const Dims& strides, const Transform& t,
               Index padded_axis, const char* field) {
  Side side{element, shape, strides};
  if (strides.empty()) {
    Dims room = shape;
    if (padded_axis >= 0) {
      room[padded_axis] = std::max(room[padded_axis], 2 * (t.shape[padded_axis] / 2 + 1));
    }
    side.strides = packed(element, shape, room).strides;
  } else {
    check_strides(strides, shape, field);
  }
  side.size = side.layout().span();
  return side;
}

void check_output_is_disjoint(const Side& out) {
  const Overlap found = self_overlap(out.layout());
  if (found == Overlap::yes) {
    refuse("out_strides ", out.strides, " make outputs of shape ", out.shape,
           " overlap; each needs a place of its own");
  }
  if (found == Overlap::unknown) {
    fail(Errc::unsupported, "cannot prove that out_strides ", out.strides,
         " keep outputs of shape ", out.shape, " apart; use nested strides");
  }
}

double scale_of(const Transform& t) {
  double length = 1;  // of the Fourier transform that this one equals
  for (const Index axis : t.axes) {
    const Index n = t.shape[axis] + (t.kind == Kind::dst1 ? 1 : 0) - (t.kind == Kind::dct1 ? 1 : 0);
    length *= static_cast<double>(t.kind == Kind::none ? n : 2 * n);
  }
  if (t.norm == Norm::ortho) return 1 / std::sqrt(length);
  return t.norm == (t.direction == Direction::inverse ? Norm::backward : Norm::forward) ? 1 / length
                                                                                        : 1;
}

Problem make_problem(const Description& d, Type type, const Dims& needed,
                     bool may_overwrite_input) {
  const Transform& t = d.transform;
  Problem p;
  p.type = type;
  p.inverse = t.direction == Direction::inverse;
  p.kind = p.inverse ? inverse_kind(t.kind) : t.kind;
  p.orthogonal = type == Type::r2r && t.norm == Norm::ortho;
  p.scale = scale_of(t);
  p.in_place = t.in_place;
  p.in.element = d.in.element;
  p.out.element = d.out.element;

  Dims order;
  for (Index axis = 0; axis < std::ssize(t.shape); ++axis) {
    if (std::find(t.axes.begin(), t.axes.end(), axis) == t.axes.end()) order.push_back(axis);
  }
  p.batch_rank = order.size();
  order.insert(order.end(), t.axes.begin(), t.axes.end());
  for (const Index axis : order) {
    p.shape.push_back(t.shape[axis]);
    p.in.extents.push_back(std::min(d.in.shape[axis], needed[axis]));
    p.in.strides.push_back(d.in.strides[axis]);
    p.out.extents.push_back(d.out.shape[axis]);
    p.out.strides.push_back(d.out.strides[axis]);
  }
  p.may_overwrite_input = may_overwrite_input && self_overlap(p.in) == Overlap::no;
  return canonical(std::move(p));
}

}  // namespace

Dims resolve_axes(const Dims& axes, std::size_t rank) {
  const auto count = static_cast<Index>(rank);
  Dims resolved;
  for (const Index axis : axes) {
    if (axis < -count || axis >= count) {
      refuse("axes ", axes, " names axis ", axis, ", but a shape of rank ", rank, " has axes ",
             -count, " to ", count - 1);
    }
    const Index from_front = axis < 0 ? axis + count : axis;
    if (std::find(resolved.begin(), resolved.end(), from_front) != resolved.end()) {
      refuse("axes ", axes, " names axis ", from_front, " twice; list each once");
    }
    resolved.push_back(from_front);
  }
  if (axes.empty()) {
    resolved.resize(rank);
    std::iota(resolved.begin(), resolved.end(), 0);
  }
  return resolved;
}

Index checked_count(const Dims& shape, const char* field) {
  double count = 1;
  for (const Index extent : shape) {
    if (extent < 0) refuse(field, " ", shape, " has the negative extent ", extent);
    count *= static_cast<double>(std::max<Index>(extent, 1));
  }
  if (count > static_cast<double>(max_elements)) {
    refuse(field, " ", shape, " overflows the limit of 2^48 elements");
  }
  return product(shape);
}

Side input_side(Element element, const Dims& shape, const Dims& strides) {
  checked_count(shape, "shape");
  return make_side(element, shape, strides, {}, -1, "in_strides");
}

Side output_side(Element element, const Dims& shape, const Dims& strides) {
  checked_count(shape, "the output's shape");
  Side side = make_side(element, shape, strides, {}, -1, "out_strides");
  check_output_is_disjoint(side);
  return side;
}

Dims halved_shape(const Transform& t) {
  Dims bins = t.shape;
  bins[t.axes.back()] = bins[t.axes.back()] / 2 + 1;
  return bins;
}

Description validate(Element in, Element out, Transform transform, bool may_overwrite_input) {
  Description d{std::move(transform), {}, {}, {}};
  Transform& t = d.transform;
  if (t.shape.empty() || t.shape.size() > max_rank) {
    refuse("shape ", t.shape, " has rank ", t.shape.size(), ", but must have 1 to ", max_rank,
           " axes");
  }
  checked_count(t.shape, "shape");
  const Type type = type_of(in, out);
  t.axes = resolve_axes(t.axes, t.shape.size());
  t.direction = resolve_direction(t.direction, type);
  check_kind_and_lengths(t, type);

  const Index real_axis = t.axes.back();
  const Dims bins = halved_shape(t);
  const Dims& needed = type == Type::c2r ? bins : t.shape;
  if (t.in_shape == needed) t.in_shape.clear();
  if (!t.in_shape.empty()) check_in_shape(t);

  const bool pads_in = t.in_place && type == Type::r2c && in.scalar != Scalar::i16;
  const bool pads_out = t.in_place && type == Type::c2r;
  d.in = make_side(in, t.in_shape.empty() ? needed : t.in_shape, t.in_strides, t,
                   pads_in ? real_axis : -1, "in_strides");
  d.out = make_side(out, type == Type::r2c ? bins : t.shape, t.out_strides, t,
                    pads_out ? real_axis : -1, "out_strides");
  if (pads_in) d.in.size = std::max(d.in.size, d.out.size * bytes_of(out) / bytes_of(in));
  if (pads_out) d.out.size = std::max(d.out.size, d.in.size * bytes_of(in) / bytes_of(out));
  check_output_is_disjoint(d.out);

  d.work = make_problem(d, type, needed, may_overwrite_input);
  return d;
}

Description validate_round_trip(Element in, Transform transform) {
  if (transform.direction == Direction::inverse) {
    refuse("direction is inverse, but a filter goes forward and then back; leave it out");
  }
  if (transform.kind != Kind::none && in.parts != Parts::real) {
    refuse("kind names a DCT or DST, but the filter's samples are complex");
  }
  const Element signal{precision_of(in), in.parts};
  const Element bins{signal.scalar,
                     transform.kind == Kind::none ? Parts::interleaved : Parts::real};
  const Extents out_strides = std::exchange(transform.out_strides, {});
  const bool in_place = std::exchange(transform.in_place, false);
  Description d = validate(in, bins, std::move(transform), false);
  Transform& t = d.transform;
  t.in_place = in_place;
  d.out = output_side(signal, t.shape, out_strides);

  d.work = make_problem(d, type_of(in, bins), t.shape, false);
  Problem& p = d.work.transforms;
  p.scale *= scale_of(inverse_of(d));
  p.out = packed(bins, p.has_half_spectrum() ? halve_last(p.shape) : p.shape);
  return d;
}

Dims computed_axes(const Description& d) {
  const Dims& listed = d.transform.axes;
  const bool halves = d.work.transforms.has_half_spectrum();
  Dims axes;
  for (const std::size_t axis : d.out.layout().memory_order()) {
    const auto found = std::find(listed.begin(), listed.end(), static_cast<Index>(axis));
    if (found < listed.end() - (halves ? 1 : 0)) axes.push_back(*found);
  }
  if (halves) axes.push_back(listed.back());
  return axes;
}

Transform inverse_of(const Description& description) {
  Transform t = description.transform;
  t.direction = t.direction == Direction::inverse ? Direction::forward : Direction::inverse;
  t.in_strides = description.out.strides;
  // A padded or cropped input has no room for the whole signal, which therefore comes back packed.
  t.out_strides = t.in_shape.empty() ? description.in.strides : Extents{};
  t.in_shape.clear();
  return t;
}

}  // namespace crossfft::core
