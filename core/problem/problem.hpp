#pragma once

#include <crossfft/transform.hpp>
#include <memory>
#include <string>

#include "core/problem/layout.hpp"

namespace crossfft::core {

enum class Type { c2c, r2c, c2r, r2r };

/// A valid transform without its C++ types. Batch axes come first; in a real transform the last
/// axis has n / 2 + 1 bins.
struct Problem {
  Type type = Type::c2c;
  bool inverse = false;     ///< the sign of the exponent
  Kind kind = Kind::none;   ///< the sum to compute: an inverse DCT-II is a DCT-III
  bool orthogonal = false;  ///< weigh a DCT's or DST's end points, as Norm::ortho does
  double scale = 1;
  Dims shape;
  std::size_t batch_rank = 0;
  Layout in;  ///< where its extents fall short of `read_extents()`, the rest is zero
  Layout out;
  bool in_place = false;
  bool may_overwrite_input = false;

  Scalar precision() const { return out.element.scalar; }
  bool has_half_spectrum() const { return type == Type::r2c || type == Type::c2r; }

  /// Of one transform.
  std::size_t rank() const { return shape.size() - batch_rank; }
  std::span<const Index> lengths() const { return std::span(shape).subspan(batch_rank); }
  Index points() const { return product(lengths()); }
  Index batch() const { return product(std::span(shape).first(batch_rank)); }

  /// Of the Fourier transform that an axis of `n` points amounts to.
  Index fourier_length(Index n) const {
    return kind == Kind::dct1 ? 2 * (n - 1) : (kind == Kind::dst1 ? 2 * (n + 1) : n);
  }
  /// For an element of `lengths()`.
  bool is_real_along(const Index& length) const {
    return type == Type::r2r || (has_half_spectrum() && &length == &shape.back());
  }

  /// What a vendor library reads and writes for this type of transform.
  Element read_element() const;
  Element written_element() const;
  Dims read_extents() const;

  /// Whether a vendor library could take that side's elements without conversion or padding.
  bool in_is_native() const { return in.element == read_element() && in.extents == read_extents(); }
  bool out_is_native() const { return out.element == written_element(); }

  Index complex_bytes() const { return 2 * bytes_of(precision()); }

  /// The larger side of one transform, in the vendor's elements.
  Index item_bytes() const;

  friend bool operator==(const Problem&, const Problem&) = default;
};

class Operation;

/// All that a plan computes from the caller's arrays: a batch of transforms and, for an operation
/// such as Welch's method, the steps before and after them.
struct Computation {
  Computation() = default;
  Computation(Problem alone) : in(alone.in), out(alone.out), transforms(std::move(alone)) {}

  /// The transforms between these arrays: enough to cut a batch, or to see if it interferes.
  Problem between_arrays() const;
  /// The same work out of place, on arrays that lie otherwise.
  Computation moved_to(Layout source, Layout target) const;

  Layout in, out;
  Problem transforms;
  std::shared_ptr<const Operation> operation;
};

/// The extents of a real signal's bins.
Dims halve_last(Dims extents);

/// The DCT or DST that undoes one.
Kind inverse_kind(Kind kind);

/// Keeps those axes, in that order.
void select_axes(Problem& problem, const std::vector<std::size_t>& axes);

/// Drops axes of one element, orders the rest as the output lies, and merges batch axes.
Problem canonical(Problem problem);

/// The same transform between packed arrays of the vendor's elements.
Problem packed_problem(Problem problem, bool in_place);

/// The transform that undoes it but for their scales, between packed arrays.
Problem packed_inverse(Problem problem);

/// The input of such a problem with the padding of its rows, which a library may read.
Layout filled_input(const Problem& problem);

/// Moving an array into another layout, as a batch of transforms of one point.
Problem copy_problem(Layout from, Layout to);

/// Whether an in-place problem is laid out in the way that every FFT library accepts.
bool is_standard_in_place(const Problem& problem);

/// Whether one transform's output can land on another's input, which forbids splitting the batch.
bool transforms_interfere(const Problem& problem);
bool transforms_interfere(const Computation& work);

/// Such as "real forward f32 1024, batch 64".
std::string describe(const Problem& problem);

}  // namespace crossfft::core
