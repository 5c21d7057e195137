#include "core/problem/problem.hpp"

#include <algorithm>
#include <array>

#include "core/problem/overlap.hpp"
#include "core/system/failure.hpp"

namespace crossfft::core {

void select_axes(Problem& problem, const std::vector<std::size_t>& axes) {
  for (Dims* dims : {&problem.shape, &problem.in.extents, &problem.in.strides, &problem.out.extents,
                     &problem.out.strides}) {
    Dims selected;
    selected.reserve(axes.size());
    for (const std::size_t axis : axes) selected.push_back((*dims)[axis]);
    *dims = std::move(selected);
  }
}

Element Problem::read_element() const {
  return {precision(), type == Type::c2c || type == Type::c2r ? Parts::interleaved : Parts::real};
}

Element Problem::written_element() const {
  return {precision(), type == Type::c2c || type == Type::r2c ? Parts::interleaved : Parts::real};
}

Dims Problem::read_extents() const { return type == Type::c2r ? halve_last(shape) : shape; }

Index Problem::item_bytes() const {
  const Index length = shape.back();
  const Index scalars =
      type == Type::c2c ? 2 * length : (has_half_spectrum() ? length / 2 * 2 + 2 : length);
  return points() / length * scalars * bytes_of(precision());
}

Problem Computation::between_arrays() const {
  Problem problem = transforms;
  problem.in = in;
  problem.out = out;
  return problem;
}

Computation Computation::moved_to(Layout source, Layout target) const {
  Computation moved = *this;
  moved.in = std::move(source);
  moved.out = std::move(target);
  moved.transforms.in_place = false;
  if (!operation) moved.transforms = moved.between_arrays();
  return moved;
}

Kind inverse_kind(Kind kind) {
  switch (kind) {
    case Kind::dct2: return Kind::dct3;
    case Kind::dct3: return Kind::dct2;
    case Kind::dst2: return Kind::dst3;
    case Kind::dst3: return Kind::dst2;
    default: return kind;
  }
}

Dims halve_last(Dims extents) {
  extents.back() = extents.back() / 2 + 1;
  return extents;
}

Problem canonical(Problem problem) {
  const std::size_t last = problem.shape.size() - 1;
  std::vector<std::size_t> batch;
  std::vector<std::size_t> transformed;
  for (const std::size_t axis : problem.out.memory_order()) {
    const bool single = problem.shape[axis] == 1;
    if (axis >= problem.batch_rank) {
      // A DCT of one point still scales it.
      const bool idle = single && problem.type != Type::r2r;
      if (!idle && !(problem.has_half_spectrum() && axis == last)) transformed.push_back(axis);
    } else if (!single) {
      const auto continues = [&](const Layout& side) {
        return side.strides[batch.back()] == side.strides[axis] * side.extents[axis];
      };
      if (!batch.empty() && continues(problem.in) && continues(problem.out)) {
        problem.shape[axis] *= problem.shape[batch.back()];
        problem.in.extents[axis] = problem.out.extents[axis] = problem.shape[axis];
        batch.pop_back();
      }
      batch.push_back(axis);
    }
  }
  if (problem.has_half_spectrum() || transformed.empty()) transformed.push_back(last);
  problem.batch_rank = batch.size();
  batch.insert(batch.end(), transformed.begin(), transformed.end());
  select_axes(problem, batch);
  return problem;
}

Problem packed_problem(Problem problem, bool in_place) {
  problem.in = packed(problem.read_element(), problem.read_extents());
  problem.out = packed(problem.written_element(), problem.out.extents);
  problem.in_place = in_place;
  problem.may_overwrite_input = true;
  if (in_place && problem.has_half_spectrum()) {
    Dims room = halve_last(problem.shape);
    room.back() *= 2;
    Layout& real = problem.type == Type::r2c ? problem.in : problem.out;
    real = packed(real.element, problem.shape, room);
  }
  return problem;
}

Problem packed_inverse(Problem problem) {
  problem.out.extents = problem.read_extents();
  if (problem.has_half_spectrum()) problem.type = problem.type == Type::r2c ? Type::c2r : Type::r2c;
  problem.inverse = !problem.inverse;
  problem.kind = inverse_kind(problem.kind);
  return packed_problem(problem, problem.in_place);
}

Layout filled_input(const Problem& problem) {
  Layout in = problem.in;
  if (problem.in_place && problem.type == Type::r2c) {
    in.extents.back() = 2 * problem.out.extents.back();
  }
  return in;
}

Problem copy_problem(Layout from, Layout to) {
  Problem problem;
  problem.batch_rank = to.rank();
  for (Layout* side : {&from, &to}) {
    side->extents.push_back(1);
    side->strides.push_back(1);
  }
  problem.shape = to.extents;
  problem.in = std::move(from);
  problem.out = std::move(to);
  return canonical(std::move(problem));
}

bool is_standard_in_place(const Problem& problem) {
  if (!problem.in_is_native() || !problem.out_is_native()) return false;
  if (!problem.has_half_spectrum()) return problem.in.same_places(problem.out);
  const Layout& real = problem.type == Type::r2c ? problem.in : problem.out;
  const Layout& bins = problem.type == Type::r2c ? problem.out : problem.in;
  for (std::size_t i = 0; i + 1 < real.rank(); ++i) {
    if (real.extents[i] > 1 && real.strides[i] != 2 * bins.strides[i]) return false;
  }
  return real.strides.back() == 1 && bins.strides.back() == 1 && self_overlap(bins) == Overlap::no;
}

bool transforms_interfere(const Problem& problem) {
  if (!problem.in_place || problem.batch() <= 1) return false;
  const Layout& in = problem.in;
  const Layout& out = problem.out;
  if (in.same_places(out) || is_standard_in_place(problem)) return false;
  if (planes_of(in.element) != planes_of(out.element)) return true;

  // Otherwise each transform must keep to a stretch of bytes of its own.
  const std::size_t rank = problem.shape.size();
  Index stretch = std::max(in.axes(problem.batch_rank, rank).span_bytes(),
                           out.axes(problem.batch_rank, rank).span_bytes());
  for (std::size_t i = problem.batch_rank; i-- > 0;) {
    const Index step = out.strides[i] * bytes_of(out.element);
    if (step != in.strides[i] * bytes_of(in.element) || step < stretch) return true;
    stretch += step * (problem.shape[i] - 1);
  }
  return false;
}

bool transforms_interfere(const Computation& work) {
  return work.transforms.in_place && transforms_interfere(work.between_arrays());
}

std::string describe(const Problem& problem) {
  constexpr std::array kinds{"",      "DCT-I",  "DCT-II",  "DCT-III", "DCT-IV",
                             "DST-I", "DST-II", "DST-III", "DST-IV"};
  std::string words = problem.type == Type::r2r
                          ? kinds[static_cast<std::size_t>(problem.kind)]
                          : text(problem.has_half_spectrum() ? "real" : "complex",
                                 problem.inverse ? " inverse" : " forward");
  words += problem.precision() == Scalar::f32 ? " f32 " : " f64 ";
  for (std::size_t i = 0; i < problem.rank(); ++i) {
    words += text(i > 0 ? "x" : "", problem.lengths()[i]);
  }
  return words + text(", batch ", problem.batch());
}

}  // namespace crossfft::core
