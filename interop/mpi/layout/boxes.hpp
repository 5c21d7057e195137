// Boxes as callers give and get them.
#pragma once

#include "interop/mpi/layout/problem.hpp"

namespace crossfft::mpi {

/// Collective. The side of which each rank gives its own box. Throws on all ranks unless the boxes
/// hold each element of the array once.
Side side_of_boxes(const Group& ranks, const Problem& problem, bool input, const Box& own);

Box box_of(const Problem& problem, bool input, Index rank);

}  // namespace crossfft::mpi
