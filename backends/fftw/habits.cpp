#include "backends/fftw/habits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/problem/primes.hpp"

namespace crossfft::fftw {

using core::Index;
using core::Problem;

Habits::Seconds Habits::seconds_of(const Problem& problem) const {
  constexpr double seconds_per_byte_and_level = 0.014e-9;  // within the cache
  constexpr double cache_bytes = 12 * core::KiB;
  constexpr double most_cache_penalty = 14;
  constexpr double largest_kernel_radix = 13;
  constexpr Index shortest_rows = 6;
  constexpr double row_cost = 100;  // in points and levels
  const auto item = static_cast<double>(problem.item_bytes());
  const double misses = std::clamp(std::cbrt(item / cache_bytes), 1.0, most_cache_penalty);
  double smooth = 0;
  double rough = 0;
  for (const Index& n : problem.lengths()) {
    const Index length = problem.fourier_length(n);
    const bool is_real = problem.is_real_along(n);
    const double levels = std::log2(static_cast<double>(length));
    const auto prime = static_cast<double>(core::largest_prime_factor(length));
    // Real rows take no vectors, and only the shortest rows are one kernel's work.
    const double row_levels = length > shortest_rows ? row_cost / static_cast<double>(length) : 0;
    smooth += (levels * misses * length_weight(length, is_real, problem.precision()) + row_levels) *
              (is_real && problem.has_half_spectrum() ? 2 : 1);
    if (prime > largest_kernel_radix) rough += std::min(3 * prime, 16 * levels);
  }
  const bool is_fourth = problem.kind == Kind::dct4 || problem.kind == Kind::dst4;
  const double unit =
      seconds_per_byte_and_level * item *
      (problem.type == core::Type::r2r ? (is_fourth ? 2.5 : 3) * trigonometric_weight() : 1);
  return {smooth * unit, rough * unit};
}

std::optional<double> Habits::cost(const Problem& problem) const {
  const auto [smooth, rough] = seconds_of(problem);
  return smooth + rough;
}

core::Teams Habits::teams(const Problem& problem, Index batch, int threads) const {
  constexpr double least_seconds_per_thread = 12e-6;
  const int count = CpuEngine::teams(problem, batch, threads).count;
  const int spare = threads / count;
  const double worthwhile = seconds_of(problem).smooth / least_seconds_per_thread;
  return {count, static_cast<int>(std::clamp<double>(worthwhile, 1, spare))};
}

// An estimated plan walks whole columns, and takes several times as long once they outgrow the
// cache. That happens sooner where rows lie a power of two apart.
bool Habits::prefers_two_passes(const Problem& problem, Effort effort) const {
  constexpr Index long_column = 256;
  const bool shares_cache_sets =
      problem.type == core::Type::c2c && problem.shape.back() % (long_column / 2) == 0;
  return effort == Effort::quick &&
         problem.item_bytes() >= (shares_cache_sets ? core::MiB / 2 : 4 * core::MiB) &&
         std::ranges::any_of(problem.lengths().first(problem.rank() - 1),
                             [](Index n) { return n >= long_column; });
}

// Its complex transform of half the length runs three times as fast as its real one.
bool Habits::prefers_half_length(const Problem& problem) const { return problem.points() >= 64; }

// Its vector kernels need factors of two, unless the whole length has a kernel of its own.
double Habits::length_weight(Index length, bool is_real, core::Scalar precision) const {
  constexpr Index longest_kernel = 16;
  constexpr std::array reals{3.3, 1.3, 1.2};
  constexpr std::array floats{1.9, 1.6, 1.05};
  constexpr std::array doubles{1.25, 1.1, 1.05};
  const std::size_t twos = std::countr_zero(static_cast<std::uint64_t>(length));
  if (length <= longest_kernel || twos >= reals.size()) return 1;
  return (is_real ? reals : (precision == core::Scalar::f32 ? floats : doubles))[twos];
}

// It convolves: at length p - 1 if that has no factor above 5 (Rader), and otherwise at the first
// such length from 2p - 1 (Bluestein), whose factors of two decide how well it vectorises.
double Habits::prime_weight(Index prime) const {
  constexpr Index first_convolved = 37;
  if (prime < first_convolved) return 1;
  auto rest = static_cast<std::uint64_t>(prime - 1);
  core::divide_out<2, 3, 5>(rest, [](std::uint64_t) {});
  if (rest == 1) return 1.6;

  const auto least = static_cast<std::uint64_t>(2 * prime - 1);
  std::uint64_t length = std::bit_ceil(least);
  for (std::uint64_t fives = 1; fives < length; fives *= 5) {
    for (std::uint64_t odd = fives; odd < length; odd *= 3) {
      const std::uint64_t near = odd
                                 << std::max(std::countl_zero(odd) - std::countl_zero(least), 0);
      length = std::min(length, near < least ? 2 * near : near);
    }
  }
  constexpr std::array by_twos{2.1, 2.1, 1.35, 1.35, 1.1, 1.1, 1.0};
  return by_twos[std::min<std::size_t>(std::countr_zero(length), by_twos.size() - 1)];
}

}  // namespace crossfft::fftw
