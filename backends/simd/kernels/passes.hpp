// The kernels of a Pass.
#pragma once

#include "backends/simd/kernels/butterfly.hpp"

namespace crossfft::simd::CROSSFFT_ISA {

template <class V>
constexpr Index complex_bytes = 2 * sizeof(ScalarOf<V>);

/// Apart, so that the butterflies keep their registers.
[[gnu::noinline]] static void fetch_ahead(Prefetch& prefetch) { prefetch.advance(); }

/// To keep pace with that many vectors of work.
CROSSFFT_INLINE inline void advance(Prefetch* prefetch, Index vectors) {
  if (prefetch != nullptr && prefetch->is_due(vectors * vector_bytes)) [[unlikely]] {
    fetch_ahead(*prefetch);
  }
}

/// Calls `work(source, target, twiddles)` for each butterfly in the first `bytes` of each row.
template <class V, class Work>
CROSSFFT_INLINE inline void each_butterfly(const Pass& pass, const std::byte* from, std::byte* to,
                                           Index bytes, Index panels, Index radix, bool twiddled,
                                           Prefetch* prefetch, const Work& work) {
  for (; panels > 0; --panels, from += pass.from.panel, to += pass.to.panel) {
    const std::byte* twiddles = pass.twiddles;
    const std::byte* source = from;
    std::byte* target = to;
    Index j = 0;
    do {
      if (!twiddled) source = from + pass.places[j];
      Index at = 0;
      do {
        work(source + at, target + at, twiddles);
        advance(prefetch, radix);
      } while ((at = opaque(at + vector_bytes)) < bytes);
      source += pass.from.step;
      target += pass.to.step;
      if (twiddled) twiddles += radix * complex_bytes<V>;
    } while (++j < pass.butterflies);
  }
}

template <class V>
CROSSFFT_INLINE inline V twiddled(V z, const std::byte* twiddles, Index k) {
  const Factor<V> w = broadcast_factor<V>(twiddles + k * complex_bytes<V>);
  return k == 0 ? z * w.re : z * w;
}

/// The columns that do not fill a vector. One kernel serves with and without twiddles.
template <class V, int R>
[[gnu::noinline]] void partial_pass(const Pass& pass, const std::byte* from, std::byte* to,
                                    Index columns, Index panels, Prefetch* prefetch) {
  const V signs = signs_of<V>(pass.inverse);
  const Partial<V> in(pass.from.is_padded ? lanes<V> : columns);
  const Partial<V> out(pass.to.is_padded ? lanes<V> : columns);
  each_butterfly<V>(
      pass, from, to, vector_bytes, panels, R, pass.twiddles != nullptr, prefetch,
      [&](const std::byte* source, std::byte* target, const std::byte* twiddles) CROSSFFT_INLINE {
        const Index from_leg = opaque(pass.from.leg);
        const Index to_leg = opaque(pass.to.leg);
        Array<V, R> bins;
        butterfly<R>(
            signs, [&](int j) CROSSFFT_INLINE { return in.load(source + j * from_leg); },
            [&](int k, V z) CROSSFFT_INLINE { bins[k] = z; });
        if (pass.twiddles != nullptr) {
          CROSSFFT_UNROLL for (int k = 0; k < R; ++k) bins[k] = twiddled(bins[k], twiddles, k);
        }
        CROSSFFT_UNROLL for (int k = 0; k < R; ++k) out.store(target + k * to_leg, bins[k]);
      });
}

template <class V, int R, bool Twiddled>
void fixed_pass(const Pass& pass, const std::byte* from, std::byte* to, Index columns, Index panels,
                Prefetch* prefetch) {
  const V signs = signs_of<V>(pass.inverse);
  const Index rest = columns & (lanes<V> - 1);
  const Index bytes = (columns - rest) * complex_bytes<V>;
  if (bytes > 0) {
    each_butterfly<V>(
        pass, from, to, bytes, panels, R, Twiddled, prefetch,
        [&](const std::byte* source, std::byte* target, const std::byte* twiddles) CROSSFFT_INLINE {
          const Index from_leg = opaque(pass.from.leg);
          const Index to_leg = opaque(pass.to.leg);
          butterfly<R>(
              signs, [&](int j) CROSSFFT_INLINE { return load<V>(source + j * from_leg); },
              [&](int k, V z) CROSSFFT_INLINE {
                store(target + k * to_leg, Twiddled ? twiddled(z, twiddles, k) : z);
              });
        });
  }
  if constexpr (1 < lanes<V>) {
    if (rest > 0) partial_pass<V, R>(pass, from + bytes, to + bytes, rest, panels, prefetch);
  }
}

/// The same sums as a fixed odd radix has, in loops.
template <class V>
CROSSFFT_INLINE inline void odd_butterfly(const Pass& pass, const std::byte* source, Partial<V> in,
                                          const auto& write) {
  const Index radix = pass.radix;
  const Index half = radix / 2;
  const V origin = in.load(source);
  Array<V, largest_radix / 2> evens;
  Array<V, largest_radix / 2> odds;
  V total = origin;
  for (Index j = 0; j < half; ++j) {
    const V a = in.load(source + (j + 1) * pass.from.leg);
    const V b = in.load(source + (radix - 1 - j) * pass.from.leg);
    evens[j] = a + b;
    odds[j] = a - b;
    total += evens[j];
  }
  write(0, total);
  const V signs = signs_of<V>(pass.inverse);
  const std::byte* root = pass.roots;
  for (Index first = 1; first <= half; first += odd_radix_unroll) {
    Array<V, odd_radix_unroll> cos{};
    Array<V, odd_radix_unroll> sin{};
    for (Index j = 0; j < half; ++j) {
      CROSSFFT_UNROLL for (int i = 0; i < odd_radix_unroll; ++i, root += complex_bytes<V>) {
        const Factor<V> w = broadcast_factor<V>(root);
        cos[i] += evens[j] * w.re;
        sin[i] += odds[j] * w.im;
      }
    }
    CROSSFFT_UNROLL for (int i = 0; i < odd_radix_unroll; ++i) {
      if (first + i > half) break;
      const V turned = swap_parts(sin[i]) * signs;
      write(first + i, cos[i] + origin + turned);
      write(radix - first - i, cos[i] + origin - turned);
    }
  }
}

template <class V>
void odd_pass(const Pass& pass, const std::byte* from, std::byte* to, Index columns, Index panels,
              Prefetch* prefetch) {
  for (; columns > 0; columns -= lanes<V>, from += vector_bytes, to += vector_bytes) {
    const bool is_whole = columns >= lanes<V>;
    const Partial<V> in(is_whole || pass.from.is_padded ? lanes<V> : columns);
    const Partial<V> out(is_whole || pass.to.is_padded ? lanes<V> : columns);
    each_butterfly<V>(
        pass, from, to, vector_bytes, panels, pass.radix, pass.twiddles != nullptr, prefetch,
        [&](const std::byte* source, std::byte* target, const std::byte* twiddles) CROSSFFT_INLINE {
          odd_butterfly<V>(pass, source, in, [&](Index k, V z) CROSSFFT_INLINE {
            out.store(target + k * pass.to.leg,
                      pass.twiddles != nullptr ? twiddled(z, twiddles, k) : z);
          });
        });
  }
}

/// A vector of butterflies, twiddled. `write(lane, k, z)` gets each one's results from k on.
template <int R, class V>
CROSSFFT_INLINE inline void transposed_butterflies(V signs, const auto& read, const auto& twiddle,
                                                   const auto& write) {
  constexpr int padded = (R + lanes<V> - 1) / lanes<V> * lanes<V>;
  Array<V, padded> bins{};
  butterfly<R>(signs, read, [&](int k, V z) CROSSFFT_INLINE {
    bins[k] = k == 0 ? z * twiddle(0).re : z * twiddle(k);
  });
  CROSSFFT_UNROLL for (int k = 0; k < R; k += lanes<V>) {
    transpose(&bins[k]);
    CROSSFFT_UNROLL for (int lane = 0; lane < lanes<V>; ++lane) write(lane, k, bins[k + lane]);
  }
}

template <class V, int R>
void transposing_pass(const Pass& pass, const std::byte* from, std::byte* to, Index /*columns*/,
                      Index panels, Prefetch* prefetch) {
  constexpr Index row_bytes = (R + lanes<V> - 1) / lanes<V> * vector_bytes;
  const V signs = signs_of<V>(pass.inverse);
  const Index last = pass.butterflies - lanes<V>;
  for (; panels > 0; --panels, from += pass.from.panel, to += pass.to.panel) {
    const std::byte* twiddles = pass.twiddles;
    const Index* place = pass.places;
    for (Index next = 0; next < pass.butterflies; next += lanes<V>, twiddles += R * vector_bytes) {
      const Index j = next < last ? next : last;  // the last vector overlaps the one before
      const std::byte* const source = from + j * complex_bytes<V>;
      std::byte* const target = to + *place++;
      const Index leg = opaque(pass.from.leg);
      transposed_butterflies<R>(
          signs, [&](int i) CROSSFFT_INLINE { return load<V>(source + i * leg); },
          [&](int k) CROSSFFT_INLINE { return load_factors<V>(twiddles + k * vector_bytes); },
          [&](int lane, int k, V z)
              CROSSFFT_INLINE { store(target + lane * row_bytes + k * complex_bytes<V>, z); });
      advance(prefetch, R);
    }
  }
}

/// Rows of R1 * R2 points.
template <class V, int R1, int R2>
void whole_rows(const Pass& pass, const std::byte* from, std::byte* to, Index /*columns*/,
                Index panels, Prefetch* prefetch) {
  constexpr Index size = complex_bytes<V>;
  constexpr int vectors = R1 * R2 / lanes<V>;
  const std::byte* const twiddles = pass.twiddles;
  const V signs = signs_of<V>(pass.inverse);
  for (; panels > 0; --panels, from += pass.from.panel, to += pass.to.panel) {
    Array<Array<V, R2>, R1 / lanes<V>> columns;
    CROSSFFT_UNROLL for (int next = 0; next < R2; next += lanes<V>) {
      const int j = next + lanes<V> <= R2 || R2 < lanes<V> ? next : R2 - lanes<V>;
      transposed_butterflies<R1>(
          signs,
          [&](int i) CROSSFFT_INLINE {
            const std::byte* const source = from + (i * R2 + j) * size;
            const bool ends_row = R2 < lanes<V> && i == R1 - 1;
            return ends_row ? Partial<V>(R2).load(source) : load<V>(source);
          },
          [&](int k) CROSSFFT_INLINE {
            const std::byte* const parts = twiddles + 2 * (next * R1 * size + k * vector_bytes);
            return Factor<V>{load<V>(parts), load<V>(parts + vector_bytes)};
          },
          [&](int lane, int k, V z) CROSSFFT_INLINE {
            if (j + lane < R2) columns[k / lanes<V>][j + lane] = z;
          });
    }
    CROSSFFT_UNROLL for (int k = 0; k < R1; k += lanes<V>) {
      butterfly<R2>(
          signs, [&](int j) CROSSFFT_INLINE { return columns[k / lanes<V>][j]; },
          [&](int bin, V z) CROSSFFT_INLINE { store(to + (bin * R1 + k) * size, z); });
    }
    advance(prefetch, 2 * vectors);
  }
}

}  // namespace crossfft::simd::CROSSFFT_ISA
