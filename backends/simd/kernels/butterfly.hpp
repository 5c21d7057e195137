// The transform of N vectors, for a small N that is known when compiling.
//
// Bins k and N - k are C - iS and C + iS, where C and S are the sums of the points under a cosine
// and a sine. Those have real weights, so all the work up to that last step needs no shuffle, and
// is the same in both directions.
#pragma once

#include <numbers>

#include "backends/simd/kernels/vector.hpp"

namespace crossfft::simd::CROSSFFT_ISA {

struct Root {
  long double cos, sin;
};

/// Of each k / N of a turn, by Taylor's series.
template <int N>
constexpr auto roots = [] {
  Array<Root, N> table{};
  for (int k = 0; k < N; ++k) {
    const long double angle = 2 * std::numbers::pi_v<long double> * (2 * k > N ? k - N : k) / N;
    Root term{1, 0};
    for (int i = 1; i < 40; ++i) {
      table[k] = {table[k].cos + term.cos, table[k].sin + term.sin};
      term = {-term.sin * angle / i, term.cos * angle / i};
    }
  }
  return table;
}();

/// For k up to N / 2. There is no sine at 0 and N / 2.
template <class V, int N>
struct Sums {
  Array<V, N / 2 + 1> cos, sin;
};

/// Of the N points from `first` on, evenly spaced around a butterfly of `Radix`.
template <class V, int N, int Radix, class Read>
CROSSFFT_INLINE inline Sums<V, N> sums_of(const Read& read, int first);

/// For an odd N = P * M, from those of P interleaved parts.
template <class V, int P, int M, int Radix, class Read>
CROSSFFT_INLINE inline Sums<V, P * M> sums_by_parts(const Read& read, int first) {
  using T = ScalarOf<V>;
  constexpr int n = P * M;
  Array<Sums<V, M>, P> parts;
  CROSSFFT_UNROLL for (int p = 0; p < P; ++p) {
    parts[p] = sums_of<V, M, Radix>(read, first + p * (Radix / n));
  }
  Sums<V, n> sums;
  const auto put = [&](int k, V cos, V sin) CROSSFFT_INLINE {
    sums.cos[2 * k < n ? k : n - k] = cos;
    sums.sin[2 * k < n ? k : n - k] = 2 * k < n ? sin : -sin;
  };
  const auto zero = sums_of<V, P, P>([&](int p) CROSSFFT_INLINE { return parts[p].cos[0]; }, 0);
  sums.cos[0] = zero.cos[0];
  CROSSFFT_UNROLL for (int q = 1; 2 * q < P; ++q) put(q * M, zero.cos[q], zero.sin[q]);
  CROSSFFT_UNROLL for (int k = 1; 2 * k < M; ++k) {
    Array<V, P> cos{parts[0].cos[k]};
    Array<V, P> sin{parts[0].sin[k]};
    CROSSFFT_UNROLL for (int p = 1; p < P; ++p) {
      const Root w = roots<n>[p * k];
      cos[p] = parts[p].cos[k] * static_cast<T>(w.cos) - parts[p].sin[k] * static_cast<T>(w.sin);
      sin[p] = parts[p].cos[k] * static_cast<T>(w.sin) + parts[p].sin[k] * static_cast<T>(w.cos);
    }
    const auto a = sums_of<V, P, P>([&](int p) CROSSFFT_INLINE { return cos[p]; }, 0);
    const auto b = sums_of<V, P, P>([&](int p) CROSSFFT_INLINE { return sin[p]; }, 0);
    put(k, a.cos[0], b.cos[0]);
    CROSSFFT_UNROLL for (int q = 1; 2 * q < P; ++q) {
      put(k + q * M, a.cos[q] - b.sin[q], b.cos[q] + a.sin[q]);
      put(k + (P - q) * M, a.cos[q] + b.sin[q], b.cos[q] - a.sin[q]);
    }
  }
  return sums;
}

template <class V, int N, int Radix, class Read>
CROSSFFT_INLINE inline Sums<V, N> sums_of(const Read& read, int first) {
  using T = ScalarOf<V>;
  constexpr int step = Radix / N;
  constexpr int half = N / 2;
  Sums<V, N> sums;
  if constexpr (N % 10 == 5 && N > 5) {
    sums = sums_by_parts<V, N / 5, 5, Radix>(read, first);
  } else if constexpr (N % 2 == 1) {
    const V origin = read(first % Radix);
    CROSSFFT_UNROLL for (int k = 0; k <= half; ++k) sums.cos[k] = origin;
    CROSSFFT_UNROLL for (int j = 1; j <= half; ++j) {
      const V a = read((first + j * step) % Radix);
      const V b = read((first + (N - j) * step) % Radix);
      sums.cos[0] += a + b;
      CROSSFFT_UNROLL for (int k = 1; k <= half; ++k) {
        const Root w = roots<N>[j * k % N];
        sums.cos[k] += (a + b) * static_cast<T>(w.cos);
        if (j == 1) sums.sin[k] = (a - b) * static_cast<T>(w.sin);
        if (j > 1 && j * k % N != 0) sums.sin[k] += (a - b) * static_cast<T>(w.sin);
      }
    }
  } else {
    // Where 2 and the half are coprime, starting the odd points half way round saves all twiddles.
    constexpr bool is_coprime = half % 2 == 1;
    const auto even = sums_of<V, half, Radix>(read, first);
    const auto odd = sums_of<V, half, Radix>(read, first + (is_coprime ? half : 1) * step);
    sums.cos[0] = even.cos[0] + odd.cos[0];
    sums.cos[half] = even.cos[0] - odd.cos[0];
    CROSSFFT_UNROLL for (int k = 1; 2 * k < half; ++k) {
      // The twiddle's larger part is drawn out, so that every product is fused with a sum.
      const Root w = roots<N>[k];
      V cos = odd.cos[k];
      V sin = odd.sin[k];
      T weight = k % 2 == 0 ? 1 : -1;
      if (!is_coprime && 8 * k <= N) {
        const auto tan = static_cast<T>(w.sin / w.cos);
        cos = odd.cos[k] - odd.sin[k] * tan;
        sin = odd.sin[k] + odd.cos[k] * tan;
        weight = static_cast<T>(w.cos);
      } else if (!is_coprime) {
        const auto cot = static_cast<T>(w.cos / w.sin);
        cos = odd.cos[k] * cot - odd.sin[k];
        sin = odd.sin[k] * cot + odd.cos[k];
        weight = static_cast<T>(w.sin);
      }
      sums.cos[k] = even.cos[k] + cos * weight;
      sums.cos[half - k] = even.cos[k] - cos * weight;
      sums.sin[k] = sin * weight + even.sin[k];
      sums.sin[half - k] = sin * weight - even.sin[k];
    }
    if constexpr (!is_coprime) {
      sums.cos[half / 2] = even.cos[half / 2];
      sums.sin[half / 2] = odd.cos[half / 2];
    }
  }
  return sums;
}

/// What turns swapped parts into a product with -i, or for an inverse with i.
template <class V>
CROSSFFT_INLINE inline V signs_of(bool inverse) {
  return inverse ? all<V>(-1, 1) : all<V>(1, -1);
}

/// Calls `read(j)` for each point, and only then `write(k, bin)` for each bin.
template <int N, class V, class Read, class Write>
CROSSFFT_INLINE inline void butterfly(V signs, const Read& read, const Write& write) {
  const Sums<V, N> sums = sums_of<V, N, N>(read, 0);
  write(0, sums.cos[0]);
  if constexpr (N % 2 == 0) write(N / 2, sums.cos[N / 2]);
  CROSSFFT_UNROLL for (int k = 1; 2 * k < N; ++k) {
    const V turned = swap_parts(sums.sin[k]) * signs;
    write(k, sums.cos[k] + turned);
    write(N - k, sums.cos[k] - turned);
  }
}

}  // namespace crossfft::simd::CROSSFFT_ISA
