#pragma once

#include "routes/route.hpp"

namespace crossfft::routes {

/// Which sides a vendor library works on where they lie; the others pass through scratch memory.
struct DirectSides {
  bool in = false;
  bool out = false;
};

/// Whether nothing but the layout keeps a vendor library from reading the input where it lies.
inline bool may_read_directly(const Problem& problem) {
  const bool destroys = problem.type == core::Type::c2r;
  return problem.in_is_native() && (!destroys || problem.may_overwrite_input || problem.in_place);
}

/// The part of `problem` that is left to the vendor library.
inline Problem vendor_problem(const Problem& problem, DirectSides direct, bool scratch_in_place) {
  Problem inner = packed_problem(problem, scratch_in_place && !direct.in && !direct.out);
  if (direct.in) {
    inner.in = problem.in;
    inner.may_overwrite_input = problem.may_overwrite_input;
  }
  if (direct.out) inner.out = problem.out;
  if (direct.in && direct.out) inner.in_place = problem.in_place;
  inner.scale = 1;
  return inner;
}

}  // namespace crossfft::routes
