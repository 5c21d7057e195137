#include "dispatch/profile/families.hpp"

#include <algorithm>
#include <cmath>
#include <crossfft/bins.hpp>

#include "core/problem/primes.hpp"
#include "core/problem/validate.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/cost/parameters.hpp"

namespace crossfft::dispatch {
namespace {

using core::Dims;
using core::Scalar;
using core::Type;

/// The cost model scales from primes at which the engines are quick to the others.
Index prime_from(Index n) {
  const auto is_slow = [&](const core::CpuEngine* engine) { return engine->prime_weight(n) > 1.2; };
  while (core::largest_prime_factor(n) != n || std::ranges::any_of(backends().engines, is_slow)) {
    ++n;
  }
  return n;
}

/// A length with small factors, near 2^bits but no power of two. Long ones are multiples of 8.
Index smooth_near(int bits) {
  const Index factor = bits < 5 ? 2 : 8;
  return factor *
         next_fast_length(std::lround(1.3 * std::exp2(bits) / static_cast<double>(factor)));
}

Probe pipelined_probe(Index chunk_bytes) {
  constexpr Index bytes = pipelined_chunks.back();
  return {{.route = RouteKind::pipelined, .chunk_bytes = chunk_bytes},
          bytes / 8 / row_length,
          row_length};
}

}  // namespace

Problem problem_of(const Dims& shape, Type type, Scalar precision, Direction direction,
                   bool in_place) {
  Transform transform{.shape = shape, .direction = direction, .in_place = in_place};
  for (Index axis = 1; axis < std::ssize(shape); ++axis) transform.axes.push_back(axis);
  const auto element = [&](bool real) {
    return core::Element{precision, real ? core::Parts::real : core::Parts::interleaved};
  };
  return core::validate(element(type == Type::r2c), element(type == Type::c2r), transform, false)
      .work.transforms;
}

Shapes singles_of(Family family) {
  Shapes shapes;
  for (int bits = 4; bits <= 22; ++bits) {
    const Index n = Index{1} << bits;
    const int half = bits / 2;
    const bool coarse = bits % 2 == 0;
    if (family == Family::power && coarse && bits != 6) shapes.push_back({1, n});
    if (family == Family::smooth && (coarse || bits < 18)) shapes.push_back({1, smooth_near(bits)});
    if (family == Family::prime && bits <= 13) shapes.push_back({1, prime_from(n + n / 16)});
    if (family == Family::prime && bits <= 17) shapes.push_back({1, prime_from(n + n / 2)});
    if (family == Family::power_grid && bits >= 6 && (coarse || bits < 18)) {
      shapes.push_back({1, Index{1} << half, n >> half});
    }
    if (family == Family::smooth_grid && bits >= 7 && (coarse || bits < 18)) {
      shapes.push_back({1, smooth_near(half), smooth_near(bits - half)});
    }
  }
  // Where such primes are rare, two searches may end on the same one.
  shapes.erase(std::unique(shapes.begin(), shapes.end()), shapes.end());
  return shapes;
}

Shapes batches_of(Index length, Index least_bytes, Index most_bytes) {
  Shapes shapes;
  for (Index bytes = least_bytes; bytes <= most_bytes; bytes *= 4) {
    const Index points = bytes / 8;
    const Index n =
        length == 0 ? points : (length % 2 == 1 ? length : std::min(length, points / 16));
    shapes.push_back({std::max<Index>(points / n, 1), n});
  }
  return shapes;
}

Probe core_probe(int threads) {
  constexpr Index rows_per_thread = 32;
  return {{.family = Family::prime_rows,
           .threads = threads,
           .engine = std::string(general_engine().name())},
          rows_per_thread * threads,
          prime_row_length};
}

Probe launch_probe() { return {{.route = RouteKind::mapped}, 1, row_length}; }
Probe one_way_probe() { return pipelined_probe(pipelined_chunks.back()); }
Probe both_ways_probe() { return pipelined_probe(core::MiB); }

}  // namespace crossfft::dispatch
