// Whether a shaped array lies as a plan's side does. One that does costs no allocation.
#include <span>

#include "core/problem/records.hpp"
#include "plan/arrays/given.hpp"
#include "plan/plan_state.hpp"

namespace crossfft::detail {
namespace {

core::Element array_element(const core::Side& side) {
  const bool is_split = side.element.parts == Parts::split;
  return {side.element.scalar, is_split ? Parts::real : side.element.parts};
}

core::Index bytes_in(const core::Side& side) { return core::bytes_of(side.element); }

/// Axes of one element count for nothing, on either side.
bool lies_as(const ArrayRecord& array, std::span<const core::Index> shape, const core::Side& side) {
  if (array.rank > ArrayRecord::most_axes) return false;
  core::Index axis = 0;
  const auto skip_single = [&] {
    while (axis < array.rank && array.shape[axis] == 1) ++axis;
  };
  for (std::size_t i = 0; i < shape.size(); ++i) {
    if (shape[i] == 1) continue;
    skip_single();
    if (axis == array.rank || array.shape[axis] != shape[i]) return false;
    if (side.size > 0 && array.byte_strides[axis] != side.strides[i] * bytes_in(side)) return false;
    ++axis;
  }
  skip_single();
  return axis == array.rank;
}

/// The real side of an in-place transform may come with the padding that its bins need.
bool lies_padded(const ArrayRecord& array, const core::Description& d, const core::Side& side) {
  const Transform& t = d.transform;
  if (!t.in_place || side.element.parts != Parts::real ||
      d.in.element.parts == d.out.element.parts) {
    return false;
  }
  std::array<core::Index, core::max_rank> padded{};
  std::ranges::copy(side.shape, padded.begin());
  padded[t.axes.back()] = 2 * (t.shape[t.axes.back()] / 2 + 1);
  return lies_as(array, std::span(padded).first(side.shape.size()), side);
}

void match_side(const ArrayRecord& array, const core::Description& d, bool input,
                const char* name) {
  const core::Side& side = input ? d.in : d.out;
  check_element(array, array_element(side), name);
  if (array.is_flat != 0 || lies_as(array, side.shape, side) || lies_padded(array, d, side)) return;

  const plan::GivenArray given(array, name);
  std::string advice = "pass an array of the plan's shape, or make a plan for this one";
  if (given.is_reversed()) {
    advice = "strides must be 0 or more, so pass a copy";
  } else if (const auto strides = given.strides_as(side.shape)) {
    advice = core::text("plan with ", input ? "in_strides " : "out_strides ", *strides,
                        ", or pass an array that has the plan's");
  }
  core::refuse(name, " has shape ", given.shape, " with strides ", given.strides, ", but the plan ",
               input ? "reads" : "writes", " shape ", side.shape, " with strides ", side.strides,
               "; ", advice);
}

const char* side_name(const core::Description& d, bool input, Piece piece) {
  if (piece == Piece::whole) return input ? "input" : "output";
  const bool first = piece == Piece::first;
  if (input && d.in.is_pair) return first ? "x" : "y";
  if (input) return first ? "input's real part" : "input's imaginary part";
  return first ? "output's real part" : "output's imaginary part";
}

/// From the first element to the end of the last.
std::size_t spanned_bytes(const ArrayRecord& array, core::Index last_bytes) {
  core::Index bytes = last_bytes;
  for (core::Index axis = 0; axis < array.rank; ++axis) {
    if (array.shape[axis] == 0) return 0;
    bytes += (array.shape[axis] - 1) * array.byte_strides[axis];
  }
  return bytes;
}

/// The one array of an in-place call must lie as each side that has its type.
std::size_t checked_in_place(const ArrayRecord& array, const core::Description& d, Piece piece) {
  if (!d.transform.in_place) return 0;  // which the call refuses
  const auto is_of = [&](const core::Side& side) {
    return plan::holds(array, array_element(side)) &&
           (side.element.parts == Parts::split) == (piece != Piece::whole);
  };
  const bool as_output = is_of(d.out);
  if (is_of(d.in) || !as_output) match_side(array, d, true, "the array");
  if (as_output) match_side(array, d, false, "the array");
  return spanned_bytes(array, bytes_in(as_output ? d.out : d.in));
}

}  // namespace

std::size_t checked_bytes(const PlanHandle& plan, const ArrayRecord& array, Role role,
                          Piece piece) {
  const core::Description& d = plan.state().description();
  const auto record = core::upgraded(array);
  if (role == Role::in_place) return checked_in_place(record, d, piece);

  const bool input = role == Role::input;
  const core::Side& side = input ? d.in : d.out;
  match_side(record, d, input, side_name(d, input, piece));
  // In place, a real side's size includes padding, which the other side's array vouches for.
  return record.is_flat != 0 ? spanned_bytes(record, bytes_in(side)) : side.size * bytes_in(side);
}

void check_range(const PlanHandle& plan, const ArrayRecord& array, Role role) {
  const core::Description& d = plan.state().description();
  const bool input = role != Role::output;
  const core::Side& side = input ? d.in : d.out;
  const auto record = core::upgraded(array);
  if (d.is_for_arrays && record.rank == std::ssize(side.shape) &&
      std::equal(side.shape.begin(), side.shape.end(), record.shape.begin()) &&
      plan::holds(record, side.element)) {
    match_side(record, d, input, side_name(d, input, Piece::whole));
  }
}

void check_one_axis(const ArrayRecord& array) {
  const plan::GivenArray given(array, "the signal");
  if (std::ranges::count(given.shape, 1) + 1 >= std::ssize(given.shape)) return;
  core::refuse("the array has shape ", given.shape,
               ", but this takes one signal; use fftn, or a plan with batch axes");
}

void check_element(const ArrayRecord& array, Element element, const char* name) {
  if (plan::holds(array, element)) return;
  if (array.rank == 1 && array.shape[0] == 0) {
    core::refuse(name, " is empty; give it the plan's shape and type first");
  }
  core::refuse(name, " holds ", plan::type_text(array), ", but the plan takes ",
               plan::type_text(element), " there; convert it, or change the plan's types");
}

void check_shape(const ArrayRecord& array, const Extents& shape, const char* name) {
  const plan::GivenArray given(array, name);
  if (given.strides_as(shape)) return;
  core::refuse(name, " has shape ", given.shape, ", but the plan needs shape ", shape);
}

void refuse_temporary() {
  core::refuse(
      "a temporary cv::Mat would free its elements before they are used; keep it in a variable");
}

}  // namespace crossfft::detail
