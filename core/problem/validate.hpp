// From a caller's description to a valid problem.
#pragma once

#include <crossfft/transform.hpp>

#include "core/problem/problem.hpp"

namespace crossfft::core {

constexpr std::size_t max_rank = 8;

/// Elements in an array, gaps included. Beyond any machine, and far from overflowing in bytes.
constexpr Index max_elements = Index{1} << 48;

/// One side of a transform as its caller sees it.
struct Side {
  Element element;
  Extents shape;
  Extents strides;
  Index size = 0;        ///< elements that a view must hold
  bool is_pair = false;  ///< of two such arrays, which a call gives as it would a split one's parts

  Layout layout() const { return {element, shape, strides}; }
};

struct Description {
  Transform transform;  ///< with its axes and direction spelt out
  Side in;
  Side out;
  Computation work;
  bool is_for_arrays =
      false;  ///< made from shaped arrays, so any of its shape must lie as they did
};

/// The axes counted from the front: all of them if `axes` is empty.
Dims resolve_axes(const Dims& axes, std::size_t rank);

/// The elements of an array of that shape, which is refused if negative or past the limit.
Index checked_count(const Dims& shape, const char* field);

/// Packed if `strides` is empty. An output's elements must each have a place of their own.
Side input_side(Element element, const Dims& shape, const Dims& strides);
Side output_side(Element element, const Dims& shape, const Dims& strides);

/// That of a real transform's bins. Its axes must be spelt out.
Dims halved_shape(const Transform& t);

Description validate(Element in, Element out, Transform transform, bool may_overwrite_input);

/// The same for a transform and the way back, whose output has the signal's shape. Its problem goes
/// forward, to packed bins, and has the scale of both ways.
Description validate_round_trip(Element in, Transform transform);

/// The transformed axes in the order of the problem's, which may lack those of one point.
Dims computed_axes(const Description& description);

/// The transform from `description`'s output back to its input.
Transform inverse_of(const Description& description);

}  // namespace crossfft::core
