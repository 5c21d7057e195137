#include "dispatch/cost/workload.hpp"

#include <bit>

#include "core/operation.hpp"
#include "routes/sizes.hpp"

namespace crossfft::dispatch {
namespace {

using core::Type;

/// Divides out each of `Primes`, calling `found` each time. Constant divisors keep this quick.
template <std::uint64_t... Primes, class Found>
void divide_out(std::uint64_t& n, Found found) {
  const auto divide = [&](auto prime) {
    for (; n % prime == 0; n /= prime) found(prime);
  };
  (divide(std::integral_constant<std::uint64_t, Primes>()), ...);
}

double stages_of(std::uint64_t n) { return static_cast<double>(std::bit_width(n)) - 0.5; }

/// What would take as long to move each way. The link is a little faster when it goes one way only.
Index both_ways_bytes(const Problem& problem) {
  const Index in = problem.in.bytes();
  const Index out = problem.out.bytes();
  return std::max((in + out) / 2, std::max(in, out) / 4 * 3);
}

/// FFTW's vector kernels need factors of two, unless the whole length has a kernel of its own.
double weight_by_twos(Index length, bool is_real, core::Scalar precision) {
  constexpr Index longest_kernel = 16;
  constexpr std::array reals{3.3, 1.3, 1.2};
  constexpr std::array floats{1.9, 1.6, 1.05};
  constexpr std::array doubles{1.25, 1.1, 1.05};
  const std::size_t twos = std::countr_zero(static_cast<std::uint64_t>(length));
  if (length <= longest_kernel || twos >= reals.size()) return 1;
  return (is_real ? reals : (precision == core::Scalar::f32 ? floats : doubles))[twos];
}

}  // namespace

// FFTW convolves: at length p - 1 if that has no factor above 5 (Rader), and otherwise at the first
// such length from 2p - 1 (Bluestein), whose factors of two decide how well it vectorises.
double prime_weight(Index prime) {
  constexpr Index first_convolved = 37;
  if (prime < first_convolved) return 1;
  auto rest = static_cast<std::uint64_t>(prime - 1);
  divide_out<2, 3, 5>(rest, [](std::uint64_t) {});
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

Workload::Workload(const Problem& problem)
    : type(problem.type == Type::r2r ? Type::r2c : problem.type),
      precision(problem.precision()),
      points(problem.points()),
      batch(problem.batch()),
      item_bytes(problem.item_bytes()),
      moved_item_bytes(std::max<Index>(both_ways_bytes(problem) / batch, 1)),
      is_operation(problem.operation != nullptr),
      is_trigonometric(problem.type == Type::r2r) {
  const bool is_power = std::has_single_bit(static_cast<std::uint64_t>(points));
  if (problem.rank() == 1) {
    family = is_power ? Family::power : Family::smooth;
  } else {
    family = is_power ? Family::power_grid : Family::smooth_grid;
  }
  const bool is_odd_real = type != Type::c2c && problem.shape.back() % 2 == 1;

  for (const Index& length : problem.lengths()) {
    const bool is_real_axis = type != Type::c2c && &length == &problem.shape.back();
    smooth_weight +=
        weight_by_twos(length, is_real_axis, precision) / static_cast<double>(problem.rank());
    const auto note = [&](std::uint64_t prime) {
      const bool is_real = is_real_axis && length == static_cast<Index>(prime);
      if (rough_count < rough.size()) {
        rough[rough_count++] = {static_cast<Index>(prime), is_real,
                                is_real ? 1 : prime_weight(static_cast<Index>(prime))};
      }
      smooth_part = std::max(smooth_part - stages_of(prime) / stages_of(points), 0.0);
    };
    auto rest = static_cast<std::uint64_t>(length);
    rest >>= std::countr_zero(rest);
    divide_out<3, 5, 7, 11, 13>(rest, [](std::uint64_t) {});
    if (rest > 1) {
      divide_out<17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97>(rest,
                                                                                             note);
    }
    if (rest > 1) note(rest);
  }

  repacked_sides =
      (problem.in.element != problem.read_element() || problem.in.strides.back() != 1 ? 1 : 0) +
      (!problem.out_is_native() || problem.out.strides.back() != 1 ? 1 : 0);
  if (is_operation) {
    repacked_sides = 2;  // a kernel before the transforms and one after
    transforms = problem.operation->transforms();
  }
  is_scaled = problem.scale != 1;
  const int own_kernels = is_trigonometric ? 2 : (type == Type::c2r || is_scaled ? 1 : 0);
  const int passes = std::max(static_cast<int>(problem.rank()),
                              item_bytes > routes::sizes::gpu_single_pass_bytes ? 2 : 1);
  extra_kernels = own_kernels + repacked_sides + transforms * passes + transforms - 2 +
                  (rough_count > 0 && is_odd_real ? 2 : 0);
}

}  // namespace crossfft::dispatch
