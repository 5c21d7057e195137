#pragma once

#include "core/problem/element.hpp"

namespace crossfft::core {

/// 1 for 1. A factor too large to split within a millisecond counts as prime.
constexpr Index largest_prime_factor(Index n) {
  constexpr Index last_trial = 1 << 17;
  Index largest = 1;
  for (Index p = 2; p <= last_trial && p * p <= n; p += p == 2 ? 1 : 2) {
    for (; n % p == 0; n /= p) largest = p;
  }
  return n > 1 ? n : largest;
}

/// Divides out each of `Primes`, calling `found` each time. Constant divisors keep this quick.
template <std::uint64_t... Primes, class Found>
void divide_out(std::uint64_t& n, Found found) {
  const auto divide = [&](auto prime) {
    for (; n % prime == 0; n /= prime) found(prime);
  };
  (divide(std::integral_constant<std::uint64_t, Primes>()), ...);
}

}  // namespace crossfft::core
