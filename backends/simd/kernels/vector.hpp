// The widest vector that this file is compiled for, as complex numbers with their parts side by
// side. Instructions are named only where a compiler would not find them.
#pragma once

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#include <type_traits>
#include <utility>

#include "backends/simd/kernels.hpp"

#define CROSSFFT_INLINE __attribute__((always_inline))
#define CROSSFFT_UNROLL _Pragma("GCC unroll 64")

// Each instruction set has a namespace, so that the linker cannot take one's code for another's.
namespace crossfft::simd::CROSSFFT_ISA {

#if defined(__AVX512F__)
constexpr int vector_bytes = 64;
#elif defined(__AVX2__)
constexpr int vector_bytes = 32;
#else
constexpr int vector_bytes = 16;
#endif
#if defined(__AVX512F__) || defined(__aarch64__)
constexpr int registers = 32;
#else
constexpr int registers = 16;
#endif

template <class T, int Bytes = vector_bytes>
using Vector __attribute__((vector_size(Bytes))) = T;

template <class V>
using ScalarOf = std::remove_cvref_t<decltype(V{}[0])>;
template <class V>
constexpr int scalars = sizeof(V) / sizeof(ScalarOf<V>);
template <class V>
constexpr int lanes = scalars<V> / 2;

/// A std::array would lose the vector attribute, and share its symbols between instruction sets.
template <class V, int N>
struct Array {
  CROSSFFT_INLINE constexpr V& operator[](Index i) { return items[i]; }
  CROSSFFT_INLINE constexpr const V& operator[](Index i) const { return items[i]; }

  V items[N];  // NOLINT(modernize-avoid-c-arrays)
};

template <class V>
CROSSFFT_INLINE inline V load(const void* from) {
  V value;
  __builtin_memcpy(&value, from, sizeof(V));
  return value;
}

template <class V>
CROSSFFT_INLINE inline void store(void* to, V value) {
  __builtin_memcpy(to, &value, sizeof(V));
}

/// Scalar i of the result is scalar `pick(i)` of `a` and then `b`.
template <class V, class Pick>
CROSSFFT_INLINE inline V shuffle(V a, V b, Pick /*pick*/) {
  return [&]<int... I>(std::integer_sequence<int, I...>) CROSSFFT_INLINE {
    return __builtin_shufflevector(a, b, Pick{}(I)...);
  }
  (std::make_integer_sequence<int, scalars<V>>());
}

template <class V>
CROSSFFT_INLINE inline V all(ScalarOf<V> value) {
  return value - V{};
}

template <class V>
CROSSFFT_INLINE inline V all(ScalarOf<V> re, ScalarOf<V> im) {
  return shuffle(all<V>(re), all<V>(im), [](int i) { return i + i % 2 * scalars<V>; });
}

template <class V>
CROSSFFT_INLINE inline V swap_parts(V z) {
  return shuffle(z, z, [](int i) { return i ^ 1; });
}

template <class V>
CROSSFFT_INLINE inline V reverse(V z) {
  return shuffle(z, z, [](int i) { return (scalars<V> - 1 - i) ^ 1; });
}

/// Numbers to multiply by, each part in both places of its lane.
template <class V>
struct Factor {
  V re, im;
};

template <class V>
CROSSFFT_INLINE inline Factor<V> factor(V z) {
  return {shuffle(z, z, [](int i) { return i & ~1; }), shuffle(z, z, [](int i) { return i | 1; })};
}

template <class V>
CROSSFFT_INLINE inline V load_even_scalars_twice(const std::byte* from) {
  const V z = load<V>(from);
#if defined(__AVX2__)  // whose loads do that for free, but not when a compiler picks the shuffle
  constexpr bool is_float = sizeof(ScalarOf<V>) == 4;
  if constexpr (sizeof(V) == 64 && is_float) return _mm512_maskz_moveldup_ps(0xffff, z);
  if constexpr (sizeof(V) == 64 && !is_float) return _mm512_maskz_movedup_pd(0xff, z);
  if constexpr (sizeof(V) == 32 && is_float) return _mm256_moveldup_ps(z);
  if constexpr (sizeof(V) == 32 && !is_float) return _mm256_movedup_pd(z);
#endif
  return factor(z).re;
}

/// It may read a scalar past the vector.
template <class V>
CROSSFFT_INLINE inline Factor<V> load_factors(const std::byte* from) {
  return {load_even_scalars_twice<V>(from), load_even_scalars_twice<V>(from + sizeof(ScalarOf<V>))};
}

/// One number, for every lane.
template <class V>
CROSSFFT_INLINE inline Factor<V> broadcast_factor(const std::byte* from) {
  using T = ScalarOf<V>;
  return {all<V>(load<T>(from)), all<V>(load<T>(from + sizeof(T)))};
}

template <class V>
CROSSFFT_INLINE inline V operator*(V z, Factor<V> w) {
  const V cross = swap_parts(z) * w.im;
#if defined(__AVX2__)
  constexpr bool is_float = sizeof(ScalarOf<V>) == 4;
  if constexpr (sizeof(V) == 64 && is_float) return _mm512_fmaddsub_ps(z, w.re, cross);
  if constexpr (sizeof(V) == 64 && !is_float) return _mm512_fmaddsub_pd(z, w.re, cross);
  if constexpr (sizeof(V) == 32 && is_float) return _mm256_fmaddsub_ps(z, w.re, cross);
  if constexpr (sizeof(V) == 32 && !is_float) return _mm256_fmaddsub_pd(z, w.re, cross);
#endif
  return z * w.re + cross * all<V>(-1, 1);
}

/// Reads and writes the first few complex numbers of a vector. The others read as zero.
template <class V>
class Partial {
 public:
#if defined(__AVX512F__)
  CROSSFFT_INLINE explicit Partial(Index count)
      : mask_(static_cast<__mmask16>((1U << count * words) - 1)) {}
  CROSSFFT_INLINE V load(const std::byte* from) const {
    return reinterpret_cast<V>(_mm512_maskz_loadu_ps(mask_, from));
  }
  CROSSFFT_INLINE void store(std::byte* to, V z) const {
    _mm512_mask_storeu_ps(to, mask_, reinterpret_cast<__m512>(z));
  }

 private:
  __mmask16 mask_;
#elif defined(__AVX2__)
  CROSSFFT_INLINE explicit Partial(Index count)
      : mask_(reinterpret_cast<__m256i>(Vector<int>{0, 1, 2, 3, 4, 5, 6, 7} <
                                        static_cast<int>(count * words))) {}
  CROSSFFT_INLINE V load(const std::byte* from) const {
    return reinterpret_cast<V>(_mm256_maskload_ps(reinterpret_cast<const float*>(from), mask_));
  }
  CROSSFFT_INLINE void store(std::byte* to, V z) const {
    _mm256_maskstore_ps(reinterpret_cast<float*>(to), mask_, reinterpret_cast<__m256>(z));
  }

 private:
  __m256i mask_;
#else
  // There are at most two lanes.
  CROSSFFT_INLINE explicit Partial(Index count) : is_whole_(count == lanes<V>) {}
  CROSSFFT_INLINE V load(const std::byte* from) const {
    if (is_whole_) return CROSSFFT_ISA::load<V>(from);
    return reinterpret_cast<V>(Vector<double>{CROSSFFT_ISA::load<double>(from), 0});
  }
  CROSSFFT_INLINE void store(std::byte* to, V z) const {
    if (is_whole_) return CROSSFFT_ISA::store(to, z);
    CROSSFFT_ISA::store(to, reinterpret_cast<Vector<double>>(z)[0]);
  }

 private:
  bool is_whole_;
#endif
  static constexpr int words = sizeof(ScalarOf<V>) / 2;  // of 32 bits, in a complex number
};

/// The same interface for a whole vector.
template <class V>
struct Whole {
  CROSSFFT_INLINE explicit Whole(Index /*count*/ = 0) {}
  CROSSFFT_INLINE V load(const std::byte* from) const { return CROSSFFT_ISA::load<V>(from); }
  CROSSFFT_INLINE void store(std::byte* to, V z) const { CROSSFFT_ISA::store(to, z); }
};

/// A square of complex numbers, by exchanging ever larger blocks between pairs of rows.
template <class V, int Block = 1>
CROSSFFT_INLINE inline void transpose(V* rows) {
  if constexpr (Block < lanes<V>) {
    CROSSFFT_UNROLL for (int row = 0; row < lanes<V>; ++row) {
      if ((row & Block) != 0) continue;
      constexpr int n = 2 * Block;
      const V a = rows[row];
      const V b = rows[row + Block];
      rows[row] = shuffle(a, b, [](int i) { return (i & n) != 0 ? scalars<V> + i - n : i; });
      rows[row + Block] =
          shuffle(a, b, [](int i) { return (i & n) != 0 ? scalars<V> + i : i + n; });
    }
    transpose<V, 2 * Block>(rows);
  }
}

/// Hides a stride from the optimiser, which would keep each of its multiples on the stack.
CROSSFFT_INLINE inline Index opaque(Index stride) {
  asm volatile("" : "+r"(stride));
  return stride;
}

}  // namespace crossfft::simd::CROSSFFT_ISA
