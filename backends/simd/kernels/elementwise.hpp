// The kernels that work along a row, before and after its transform.
#pragma once

#include "backends/simd/kernels/passes.hpp"

namespace crossfft::simd::CROSSFFT_ISA {

template <class V, bool Rotates>
CROSSFFT_INLINE inline void real_butterflies_of(const RealButterflies& given, const std::byte* from,
                                                std::byte* to, Index rows, Prefetch* prefetch) {
  constexpr Index size = complex_bytes<V>;
  const RealButterflies b = given;
  const V conjugate = all<V>(1, -1);
  const Factor<V> rotation = Rotates ? broadcast_factor<V>(b.rotation) : Factor<V>{};
  const Index low = b.first * size;
  const Index high = (b.half - b.first + 1 - lanes<V>)*size;
  const auto join = [&](Index at) CROSSFFT_INLINE {
    V z = load<V>(from + low + at);
    if constexpr (sizeof(V) >= 32) asm("" : "+v"(z));  // or g++ loads it twice, across two lines
    const V mirror = reverse(load<V>(from + high - at)) * conjugate;
    V change = (z - mirror) * load_factors<V>(b.factors + at);
    if constexpr (Rotates) change = change * rotation + (z - mirror) * ScalarOf<V>{0.5};
    return Array<V, 2>{mirror + change, reverse((z - change) * conjugate)};
  };
  const auto put = [&](Index at, const Array<V, 2>& joined) CROSSFFT_INLINE {
    store(to + low + at, joined[0]);
    store(to + high - at, joined[1]);
  };
  const Index last = (b.count - lanes<V>)*size;
  for (; rows > 0; --rows, from += b.from_distance, to += b.to_distance) {
    // The last vector overlaps the one before, so in place it must be read first.
    const Array<V, 2> final = join(last);
    for (Index at = 0; at < last; at += sizeof(V)) {
      put(at, join(at));
      advance(prefetch, 2);
    }
    put(last, final);
  }
}

template <class V>
void real_butterflies(const RealButterflies& b, const std::byte* from, std::byte* to, Index rows,
                      Prefetch* prefetch) {
  if constexpr (1 < lanes<V>) {
    using Narrower = Vector<ScalarOf<V>, sizeof(V) / 2>;
    if (b.count < lanes<V>) return real_butterflies<Narrower>(b, from, to, rows, prefetch);
  }
  if (b.rotation != nullptr) return real_butterflies_of<V, true>(b, from, to, rows, prefetch);
  real_butterflies_of<V, false>(b, from, to, rows, prefetch);
}

template <class V>
void multiply(const std::byte* from, const std::byte* factors, std::byte* to, Index count,
              bool conjugates) {
  const V signs = conjugates ? all<V>(1, -1) : all<V>(1);
  Index at = 0;
  for (; count > lanes<V>; count -= lanes<V>, at += vector_bytes) {
    store(to + at, load<V>(from + at) * signs * load_factors<V>(factors + at));
  }
  const Partial<V> rest(count);
  rest.store(to + at, rest.load(from + at) * signs * factor(rest.load(factors + at)));
}

template <class V>
void rotate(std::byte* points, const std::byte* factors, Index run, const std::byte* rotations,
            Index runs) {
  for (; runs > 0; --runs, rotations += complex_bytes<V>) {
    const Factor<V> rotation = broadcast_factor<V>(rotations);
    for (Index at = 0; at < run * complex_bytes<V>; at += vector_bytes, points += vector_bytes) {
      store(points, load<V>(points) * load_factors<V>(factors + at) * rotation);
    }
  }
}

// The compiler vectorises these.

template <class T>
void from_reals(const std::byte* from, std::byte* to, Index count) {
  const T* __restrict const reals = reinterpret_cast<const T*>(from);
  T* __restrict const parts = reinterpret_cast<T*>(to);
  for (Index i = 0; i < count; ++i) {
    parts[2 * i] = reals[i];
    parts[2 * i + 1] = 0;
  }
}

template <class T>
void to_reals(const std::byte* from, std::byte* to, Index count) {
  const T* __restrict const parts = reinterpret_cast<const T*>(from);
  T* __restrict const reals = reinterpret_cast<T*>(to);
  for (Index i = 0; i < count; ++i) reals[i] = parts[2 * i];
}

template <class T>
void from_int16(const std::byte* from, std::byte* to, Index count) {
  const auto* __restrict const samples = reinterpret_cast<const std::int16_t*>(from);
  T* __restrict const reals = reinterpret_cast<T*>(to);
  for (Index i = 0; i < count; ++i) reals[i] = samples[i];
}

}  // namespace crossfft::simd::CROSSFFT_ISA
