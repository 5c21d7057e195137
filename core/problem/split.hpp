// One transform as two passes of smaller ones, given in the order they must run.
#pragma once

#include <optional>

#include "core/problem/problem.hpp"

namespace crossfft::core {

struct TwoPasses {
  Problem first, second;
};

/// The last `inner_rank` axes, and the others. Between them lies a packed array, the first's `out`,
/// whose rows are padded to a multiple of `row_elements`.
TwoPasses split_axes(const Problem& problem, std::size_t inner_rank, Index row_elements = 1);

/// The same with no array of its own, if the layouts allow: the passes meet in the output or, for
/// a real inverse, in the input.
std::optional<TwoPasses> split_axes_in_place(const Problem& problem, std::size_t inner_rank);

/// What is left of `problem` once its input has been copied to a packed array, the result's `in`.
/// Its transforms no longer interfere.
Problem set_input_aside(Problem problem);

/// The largest divisor of `n` up to its square root; 1 for a prime.
Index middle_factor(Index n);

/// The four-step form of a single complex transform along one axis, given the array between the
/// passes, which is packed. The first pass writes rows that must then be twiddled.
TwoPasses split_length(const Problem& problem, bool between_is_output);

}  // namespace crossfft::core
