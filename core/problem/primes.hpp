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

}  // namespace crossfft::core
