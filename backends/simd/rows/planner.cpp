#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "backends/simd/instruction_sets.hpp"
#include "backends/simd/rows/rows.hpp"
#include "backends/simd/sizes.hpp"
#include "core/problem/primes.hpp"

namespace crossfft::simd {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// Of all the vectors that hold that many points, in a pass that does nothing else: it waits for
/// the one unit that shuffles.
double cost_of_squares(const Radices& radices, Index points) {
  return (2 * radices.transposing_cost() + 2) * static_cast<double>(radices.kernels().lanes) *
         radices.vectors(points);
}

}  // namespace

Planner::Planner(core::Scalar precision) {
  for (const NamedSet& named : instruction_sets()) {
    widths_.emplace_back(precision == core::Scalar::f32 ? named.set->floats : named.set->doubles);
  }
}

Planner::Choice Planner::across(Radices& radices, const RowShape& shape) {
  const Kernels& kernels = radices.kernels();
  if (shape.length * kernels.vector_bytes() > 4 * sizes::first_level_bytes) return {never};
  const double cost = radices.column_cost(shape.length) +
                      2 * cost_of_squares(radices, shape.length) + 4 * call_cost;
  const double penalty = shape.length * kernels.vector_bytes() > sizes::block_bytes / 2 ? 1.4 : 1;
  return {penalty * cost / static_cast<double>(std::min(shape.count, kernels.lanes)),
          Method::across, &radices};
}

Planner::Choice Planner::lone(Radices& radices, const RowShape& shape) {
  return {radices.column_cost(shape.length) + 2 * call_cost, Method::lone, &radices};
}

Planner::Choice Planner::along(Radices& radices, const RowShape& shape) {
  constexpr double saving_in_registers = 0.7;
  constexpr double penalty_for_partial_vectors = 1.1;
  const Kernels& kernels = radices.kernels();
  const Index bytes = shape.length * kernels.complex_bytes;
  Choice best{never};
  if (bytes > sizes::cached_row_bytes || shape.threads > 1) return best;
  const double call = call_cost / static_cast<double>(std::clamp<Index>(sizes::group_bytes / bytes,
                                                                        1, shape.count));
  for (Index radix = 2; radix <= largest_fixed_radix; ++radix) {
    const Kernels::Radix& first = kernels.radices[radix];
    if (first.transposing == nullptr || shape.length % radix != 0) continue;
    const Index rest = shape.length / radix;
    const double butterfly =
        static_cast<double>(radix) * radices.pass_cost(radix) +
        radices.vectors(radix) * static_cast<double>(kernels.lanes) * radices.transposing_cost();
    const double cost =
        radices.vectors(rest) * butterfly + radices.vectors(radix) * radices.column_cost(rest);
    if (rest < std::ssize(first.whole) && first.whole[rest] != nullptr) {
      best.improve({saving_in_registers * cost + call, Method::whole, &radices, radix});
    } else if (rest >= kernels.lanes) {
      const double penalty = radix % kernels.lanes == 0 ? 1 : penalty_for_partial_vectors;
      best.improve({penalty * cost + 3 * call, Method::along, &radices, radix});
    }
  }
  return best;
}

Planner::Choice Planner::as_matrix(Radices& radices, const RowShape& shape) {
  constexpr int shapes_tried = 6;
  const Index n = shape.length;
  const auto points = static_cast<double>(n);
  Choice best{never};
  auto side = static_cast<Index>(std::sqrt(points));
  for (int tried = 0; side > 1 && tried < shapes_tried; --side) {
    if (n % side != 0) continue;
    ++tried;
    // It goes through the cache once more than a row does, and its longer side is the first to
    // outgrow it.
    const double penalty = 1.1 + 0.03 * std::log2(points / static_cast<double>(side * side));
    for (const Index height : {side, n / side}) {
      const Index width = n / height;
      const double first = radices.column_cost(height) + cost_of_squares(radices, height) +
                           5 * static_cast<double>(height);
      const double cost =
          radices.vectors(width) * first + radices.vectors(height) * radices.column_cost(width);
      best.improve(
          {penalty * cost + (6 + points / 128) * call_cost, Method::four_step, &radices, height});
    }
  }
  return best;
}

Planner::Choice Planner::choose_factored(const RowShape& shape) {
  Choice best{never};
  for (Radices& radices : widths_) {
    // A core has more units for narrower vectors, but the narrowest cannot fuse their products.
    const double weight =
        &radices == widths_.data() ? 1 : (radices.kernels().vector_bytes() > 16 ? 0.9 : 1.1);
    for (const auto method : {across, along, lone, as_matrix}) {
      Choice choice = method(radices, shape);
      choice.cost *= weight;
      best.improve(choice);
    }
    // A row this long fills the widest vectors.
    if (shape.length * kernels().complex_bytes > sizes::block_bytes) break;
  }
  return best;
}

Planner::Choice Planner::choose_convolution(const RowShape& shape) {
  constexpr double products_cost = 12;  // for each vector
  const Index least = shape.inputs() + shape.outputs() - 1;
  Choice best{never};
  RowShape inner{.count = shape.count, .threads = shape.threads};
  // Mostly powers of two, which fill every vector.
  for (const Index odd : {1, 3, 5, 7, 9, 15, 25}) {
    inner.length = odd * static_cast<Index>(
                             std::bit_ceil(static_cast<std::uint64_t>(core::ceil_div(least, odd))));
    const double products = products_cost * widths_.front().vectors(inner.length) + 3 * call_cost;
    best.improve(
        {2 * choose_factored(inner).cost + products, Method::bluestein, nullptr, inner.length});
  }
  return best;
}

Planner::Choice Planner::choose(const RowShape& shape) {
  const Index prime = core::largest_prime_factor(shape.length);
  Choice best = prime <= largest_radix ? choose_factored(shape) : Choice{never};
  if (!has_fixed_radix(kernels(), prime)) {
    // A convolution has twice the error of factors, so it must be much the faster.
    Choice convolved = choose_convolution(shape);
    if (prime < shape.length) convolved.cost *= shape.is_one_sided ? 4 : 1.2;
    best.improve(convolved);
  }
  return best;
}

RowsPtr Planner::complex_rows(const RowShape& shape) {
  const auto [cost, method, radices, factor] = choose(shape);
  switch (method) {
    case Method::whole: return whole_rows(radices->kernels(), shape, factor);
    case Method::along: return along_rows(*radices, shape, factor);
    case Method::across: return across_rows(*radices, shape);
    case Method::lone: return lone_rows(*radices, shape);
    case Method::four_step: return four_step(*radices, shape, factor);
    case Method::bluestein: break;
  }
  return bluestein(*this, shape, factor);
}

}  // namespace crossfft::simd
