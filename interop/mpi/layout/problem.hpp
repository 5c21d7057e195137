// A distributed transform, checked, and who holds what of it.
#pragma once

#include <crossfft/mpi.hpp>

#include "interop/mpi/group.hpp"
#include "interop/mpi/layout/division.hpp"

namespace crossfft::mpi {

/// The callers' input or output.
struct Side {
  Element element{};
  Division division;
  std::vector<PerAxis> strides;  ///< each rank's, in bytes

  Block block(Index rank) const { return {division[rank], element, strides[rank]}; }
};

struct Problem {
  /// With the plan's own boxes. Throws for what is wrong or not supported.
  Problem(Element in_element, Element out_element, Transform whole, const Distribution& wanted,
          int ranks);

  Side in, out;
  Transform transform;
  Extents grid;
  Index chunk_bytes;        ///< 0: chosen
  Exchange exchange;        ///< as asked for
  std::vector<int> places;  ///< where each of the caller's axes is among the four
  Axes axes;                ///< those that are transformed
  bool keeps_to_pencils;    ///< each exchange gathers one axis, not two

  const Side& side(bool input) const { return input ? in : out; }
  bool is_r2c() const { return is_real(in.element) && !is_real(out.element); }
  bool is_c2r() const { return !is_real(in.element) && is_real(out.element); }

  /// Of the data between two local transforms: the bins, if one side is real.
  Element element() const { return is_c2r() ? in.element : out.element; }

  /// The whole array, as elements of a side or of that data.
  Region array(Element kind) const;

  /// A side's division, with each range of reals given the bins that would fit in it.
  Division in_bins(const Side& of) const;
  /// The transformed axes that no rank holds just a part of.
  Axes whole_axes(const Side& of) const;

  /// Row-major. If `padded`, whole rows of reals leave room for their bins.
  Block packed(const Region& region, Element kind, bool padded) const;

  /// Elements that the caller's view must hold.
  std::size_t view_size(bool input, Index rank) const;

  Problem inverse() const;

 private:
  static bool is_real(Element element) { return element.parts == interop::Parts::real; }

  bool is_2d() const { return !axes[middle_axis]; }

  void check_transform();
  void settle_grid(const Distribution& wanted, Index ranks);
  Region region_in_grid(bool transposed, Element kind, Index rank) const;
};

/// What all ranks must give alike.
std::vector<Argument> arguments_of(Element in, Element out, const Transform& transform,
                                   const Distribution& distribution);

}  // namespace crossfft::mpi
