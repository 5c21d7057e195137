#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "backends/simd/instruction_sets.hpp"
#include "backends/simd/rows.hpp"
#include "backends/simd/sizes.hpp"
#include "core/problem/primes.hpp"

namespace crossfft::simd {
namespace {

/// A core has more units for narrower vectors, but an operation without FMA takes two.
double weight_of(const Radices& radices, const Radices& widest) {
  if (&radices == &widest) return 1;
  return radices.kernels().vector_bytes() > 16 ? KNOB(NARROW, 0.9) : 1.1;
}

}  // namespace

Planner::Planner(core::Scalar precision) {
  for (const NamedSet& named : instruction_sets()) {
    widths_.emplace_back(precision == core::Scalar::f32 ? named.set->floats : named.set->doubles);
  }
}

Planner::Choice Planner::choose_factored(const RowShape& shape) {
  const Index n = shape.length;
  const Index bytes = n * kernels().complex_bytes;
  const auto points = static_cast<double>(n);
  Choice best{std::numeric_limits<double>::infinity()};
  for (Radices& radices : widths_) {
    const Kernels& k = radices.kernels();
    const auto consider = [&](Method method, Index factor, double cost, double calls) {
      if (method == Method::four_step) cost *= KNOB(FOUR, 1.1);
      if (const auto forced = IKNOB(METHOD, -1); forced >= 0 && forced != static_cast<Index>(method)) cost *= 100;
      if (const auto forced = IKNOB(FACTOR, -1); forced >= 0 && forced != factor) cost *= 10;
      if (const auto forced = IKNOB(LANES, -1); forced >= 0 && forced != k.lanes) cost *= 10;
      cost = cost * weight_of(radices, widths_.front()) + calls * call_cost;
      if (cost < best.cost) best = {cost, method, &radices, factor};
    };
    // Alone, a transposition waits for the one unit that shuffles.
    const double square = 2 * radices.transposing_cost() + KNOB(SQ, 2);
    const auto lanes = static_cast<double>(k.lanes);
    const auto together = static_cast<double>(std::clamp<Index>(group_bytes_ / bytes, 1, shape.count));

    if (n * k.vector_bytes() <= 4 * sizes::first_level_bytes) {
      const auto rows = static_cast<double>(std::min(shape.count, k.lanes));
      const double transposing = 2 * square * lanes * radices.vectors(n);
      consider(Method::across, 0, (radices.column_cost(n) + transposing) / rows, 4 / rows);
    }
    if (bytes <= IKNOB(ALONG, 256 * core::KiB) && shape.threads == 1) {
      for (Index radix = 2; radix <= largest_fixed_radix && radix < n; ++radix) {
        if (k.radices[radix].transposing == nullptr || n % radix != 0) continue;
        const double first = static_cast<double>(radix) * radices.pass_cost(radix) +
                             radices.vectors(radix) * lanes * radices.transposing_cost();
        const double cost = radices.vectors(n / radix) * first + radices.vectors(radix) * radices.column_cost(n / radix);
        const auto& whole = k.radices[radix].whole;
        if (n / radix < std::ssize(whole) && whole[n / radix] != nullptr) {
          consider(Method::whole, radix, KNOB(WH, 0.7) * cost, 1 / together);
        } else if (n / radix >= k.lanes) {
          consider(Method::along, radix, cost * (radix % k.lanes == 0 ? 1 : KNOB(PART, 1.1)), 3 / together);
        }
      }
    }
    for (Index side = static_cast<Index>(std::sqrt(points)), found = 0; side > 1 && found < 6; --side) {
      if (n % side != 0) continue;
      ++found;
      for (const Index height : {side, n / side}) {
        const Index width = n / height;
        const double first = radices.column_cost(height) + (square + 5) * lanes * radices.vectors(height);
        // The longer side's block is the first to outgrow a cache.
        const double skew = 1 + KNOB(SKEW, 0.03) * std::log2(points / static_cast<double>(side * side));
        consider(Method::four_step, height,
                 skew * (radices.vectors(width) * first + radices.vectors(height) * radices.column_cost(width)),
                 6 + points / 128);
      }
    }
    if (bytes > 16 * core::KiB) break;  // the widest vectors are full by now
  }
  return best;
}

Planner::Choice Planner::choose_convolution(const RowShape& shape, Index least_length) {
  Choice best{std::numeric_limits<double>::infinity()};
  RowShape inner{.count = shape.count, .threads = shape.threads};
  // Mostly powers of two, which fill every vector.
  for (const Index odd : {1, 3, 5, 7, 9, 15, 25}) {
    inner.length = odd * static_cast<Index>(std::bit_ceil(
                             static_cast<std::uint64_t>(core::ceil_div(least_length, odd))));
    const double cost = 2 * choose_factored(inner).cost + 3 * call_cost +
                        KNOB(CONV, 12) * widths_.front().vectors(inner.length);
    if (cost < best.cost) best = {cost, Method::bluestein, nullptr, inner.length};
  }
  return best;
}

Planner::Choice Planner::choose(const RowShape& shape) {
  const Index prime = core::largest_prime_factor(shape.length);
  if (prime <= 13) return choose_factored(shape);
  const Choice convolved = choose_convolution(shape, shape.inputs() + shape.outputs() - 1);
  if (prime > largest_radix || IKNOB(METHOD, -1) == 3) return convolved;
  return std::ranges::min({choose_factored(shape), convolved}, {}, &Choice::cost);
}

RowsPtr Planner::complex_rows(const RowShape& shape) {
  const Choice choice = choose(shape);
  TRACE(" %s(%ld,%ld)=%.0f", std::array{"across", "along", "four", "blue", "whole"}[static_cast<int>(choice.method)], shape.length, choice.factor, choice.cost);
  switch (choice.method) {
    case Method::across: return across_rows(*choice.radices, shape);
    case Method::along: return along_rows(*choice.radices, shape, choice.factor);
    case Method::four_step: return four_step(*choice.radices, shape, choice.factor);
    case Method::whole: return whole_rows(choice.radices->kernels(), shape, choice.factor);
    case Method::bluestein: break;
  }
  return bluestein(*this, shape, choice.factor);
}

}  // namespace crossfft::simd
