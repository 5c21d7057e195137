#include "backends/simd/twiddles.hpp"

#include <bit>
#include <cstring>
#include <numbers>

namespace crossfft::simd {

Roots::Roots(Index n, bool inverse)
    : shift_(std::max(static_cast<int>(std::bit_width(static_cast<std::uint64_t>(n))) - 3, 0) / 2) {
  const long double sign = inverse ? 1 : -1;
  const long double quarter = std::numbers::pi_v<long double> / 2 / static_cast<long double>(n);
  coarse_.reserve((n >> shift_) + 1);
  for (Index k = 0; k < n; k += Index{1} << shift_) {
    // From the nearest axis, on which roots are then exact.
    const Index quarters = (4 * k + n / 2) / n;
    auto root = std::polar(1.0L, sign * quarter * static_cast<long double>(4 * k - quarters * n));
    for (Index turn = 0; turn < quarters; ++turn) root = {-sign * root.imag(), sign * root.real()};
    const Complex high(root);
    coarse_.emplace_back(high, root - std::complex<long double>(high));
  }
  fine_.reserve(Index{1} << shift_);
  for (Index k = 0; k < Index{1} << shift_; ++k) {
    const auto half = static_cast<double>(sign * quarter * static_cast<long double>(2 * k));
    const double sine = std::sin(half);
    fine_.emplace_back(-2 * sine * sine, 2 * sine * std::cos(half));
  }
}

Table::Table(const Kernels& kernels, Index count)
    : is_single_(kernels.precision == core::Scalar::f32),
      memory_(core::allocate_host(count * kernels.complex_bytes + line_bytes)) {
  std::memset(memory_.get() + count * kernels.complex_bytes, 0, line_bytes);
}

}  // namespace crossfft::simd
