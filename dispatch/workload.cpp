#include "dispatch/workload.hpp"

#include <bit>

#include "routes/tuning.hpp"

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

}  // namespace

Workload::Workload(const Problem& problem)
    : type(problem.type == Type::r2r ? Type::r2c : problem.type),
      precision(problem.precision()),
      points(problem.points()),
      batch(problem.batch()),
      item_bytes(problem.item_bytes()),
      moved_item_bytes((problem.in.bytes() + problem.out.bytes()) / (2 * batch)),
      is_trigonometric(problem.type == Type::r2r) {
  const bool is_power = std::has_single_bit(static_cast<std::uint64_t>(points));
  if (problem.rank() == 1) {
    family = is_power ? Family::power : Family::smooth;
  } else {
    family = is_power ? Family::power_grid : Family::smooth_grid;
  }
  is_odd_real = type != Type::c2c && problem.shape.back() % 2 == 1;

  for (const Index& length : problem.lengths()) {
    const auto note = [&](std::uint64_t prime) {
      const bool is_real = type != Type::c2c && &length == &problem.shape.back() && length == static_cast<Index>(prime);
      if (rough_count < rough.size()) rough[rough_count++] = {static_cast<Index>(prime), is_real};
      smooth_part = std::max(smooth_part - stages_of(prime) / stages_of(points), 0.0);
    };
    auto rest = static_cast<std::uint64_t>(length);
    rest >>= std::countr_zero(rest);
    divide_out<3, 5, 7, 11, 13>(rest, [](std::uint64_t) {});
    if (rest > 1) divide_out<17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97>(rest, note);
    if (rest > 1) note(rest);
  }

  repacked_sides = (problem.in.element != problem.read_element() || problem.in.strides.back() != 1 ? 1 : 0) +
                   (!problem.out_is_native() || problem.out.strides.back() != 1 ? 1 : 0);
  is_scaled = problem.scale != 1;
  const int own_kernels = is_trigonometric ? 2 : (type == Type::c2r || is_scaled ? 1 : 0);
  const int passes = std::max(static_cast<int>(problem.rank()), item_bytes > routes::tuning::gpu_single_pass_bytes ? 2 : 1);
  extra_kernels = own_kernels + repacked_sides + passes - 1 + (rough_count > 0 && is_odd_real ? 2 : 0);
}

}  // namespace crossfft::dispatch
