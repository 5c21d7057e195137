// A distributed transform, checked, and who holds what of it.
#pragma once

#include <crossfft/mpi.hpp>

#include "interop/mpi/group.hpp"

namespace crossfft::mpi {

using interop::bytes_of;
using interop::Element;

/// What divides an axis: a direction of the grid of ranks, or the rounds of an exchange.
enum class Cut { first, second, round };

/// For each axis, the cuts that lead to a rank's range, in order.
using Spread = std::array<std::vector<Cut>, 3>;

struct Round {
  Index number = 0, count = 1;
};

struct Problem {
  /// Throws for what is wrong or not supported.
  Problem(Element in_element, Element out_element, Transform whole, Distribution wanted, int ranks);

  Element in, out;
  Transform transform;
  Distribution distribution;  ///< with its grid

  bool is_r2c() const { return is_real(in) && !is_real(out); }
  bool is_c2r() const { return !is_real(in) && is_real(out); }
  bool is_2d() const { return transform.shape.size() == 2; }
  bool has_pencils() const { return grid(1) > 1; }
  Index grid(int direction) const { return distribution.grid[direction]; }

  /// Of the data that is exchanged: the bins, if one side is real.
  Element element() const { return is_c2r() ? in : out; }
  Triple extents() const;

  static Spread natural();
  Spread transposed() const;
  Spread spread_of(bool input) const;
  Region region(const Spread& spread, Index rank, Round round = {}) const;

  /// Packed, and with no address yet.
  Block block(const Spread& spread, Index rank, Round round = {}) const;
  /// The caller's array.
  Block side(bool input, Index rank) const;
  /// Elements that the caller's view must hold.
  std::size_t view_size(bool input, Index rank) const;

  /// The most bytes that a rank holds on either side.
  Index largest_share() const;

  Problem inverse() const;

 private:
  static bool is_real(Element element) { return element.parts == interop::Parts::real; }

  void check_transform();
  void settle_grid(Index ranks);
};

/// What all ranks must give alike.
std::vector<Argument> arguments_of(Element in, Element out, const Transform& transform,
                                   const Distribution& distribution);

}  // namespace crossfft::mpi
