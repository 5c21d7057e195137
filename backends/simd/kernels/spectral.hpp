// The windows and powers of spectral operations.
#pragma once

#include "backends/simd/kernels/vector.hpp"

namespace crossfft::simd::CROSSFFT_ISA {

using Doubles = Vector<double>;

/// As many scalars of another type as `To` has.
template <class To, class From>
CROSSFFT_INLINE inline To load_as(const From* from) {
  const auto narrow = load<Vector<From, scalars<To> * sizeof(From)>>(from);
#if defined(__AVX512F__)  // g++ 12 would convert in halves
  if constexpr (sizeof(narrow) == 32 && sizeof(From) == 4) {
    return _mm512_maskz_cvtps_pd(0xff, narrow);
  }
#elif defined(__AVX2__)
  if constexpr (sizeof(narrow) == 16 && sizeof(From) == 4) return _mm256_cvtps_pd(narrow);
#endif
  if constexpr (sizeof(To) > sizeof(narrow) || sizeof(From) == 8) {
    return __builtin_convertvector(narrow, To);
  } else {
    return narrow;
  }
}

/// Of the even scalars and of the odd ones.
template <class T>
CROSSFFT_INLINE inline Array<double, 2> sums_of_parts(const T* samples, Index length) {
  constexpr int chains = 4;
  constexpr Index step = scalars<Doubles>;
  Array<Doubles, chains> sums{};
  Index j = 0;
  for (; j + chains * step <= length; j += chains * step) {
    CROSSFFT_UNROLL for (int i = 0; i < chains; ++i) {
      sums[i] += load_as<Doubles>(samples + j + i * step);
    }
  }
  Doubles sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
  for (; j + step <= length; j += step) sum += load_as<Doubles>(samples + j);
  Vector<double, 16> parts{};
  CROSSFFT_UNROLL for (int i = 0; i < step; i += 2) parts += Vector<double, 16>{sum[i], sum[i + 1]};
  for (; j < length; j += 2) {
    parts += Vector<double, 16>{samples[j], j + 1 < length ? samples[j + 1] : 0};
  }
  return {parts[0], parts[1]};
}

/// One frame. `from` may be `to`.
template <class V>
void window_frame(const core::Frames& k, const std::byte* from, std::byte* to) {
  using T = ScalarOf<V>;
  const auto* const samples = reinterpret_cast<const T*>(from);
  const auto* const window = reinterpret_cast<const T*>(k.window);
  auto* const frame = reinterpret_cast<T*>(to);
  const Index length = k.length;
  // A mean in two terms leaves no trace of an offset that dwarfs the signal.
  Array<double, 2> means{};
  if (k.detrends) {
    const Array<double, 2> sums = sums_of_parts(samples, length);
    const auto count = static_cast<double>(k.width == 1 ? length : length / 2);
    means[0] = (k.width == 1 ? sums[0] + sums[1] : sums[0]) / count;
    means[1] = k.width == 1 ? means[0] : sums[1] / count;
  }
  const V coarse = all<V>(static_cast<T>(means[0]), static_cast<T>(means[1]));
  const V fine = all<V>(static_cast<T>(means[0] - coarse[0]), static_cast<T>(means[1] - coarse[1]));
  Index j = 0;
  for (; j + scalars<V> <= length; j += scalars<V>) {
    store(frame + j, (load<V>(samples + j) - coarse - fine) * load<V>(window + j));
  }
  if (const Partial<V> rest((length - j) / 2); j + 1 < length) {
    const Index at = j * Index{sizeof(T)};
    rest.store(to + at, (rest.load(from + at) - coarse - fine) * rest.load(k.window + at));
  }
  if (length % 2 == 1) {
    frame[length - 1] = (samples[length - 1] - coarse[0] - fine[0]) * window[length - 1];
  }
  if (k.padded_length > length) {
    __builtin_memset(frame + length, 0, (k.padded_length - length) * sizeof(T));
  }
}

/// The sums of adjacent scalars of `a` and then `b`.
template <class V>
CROSSFFT_INLINE inline V pair_sums(V a, V b) {
  return shuffle(a, b, [](int i) { return 2 * i; }) +
         shuffle(a, b, [](int i) { return 2 * i + 1; });
}

/// Squares in double, which neither overflow nor underflow for any float.
template <class T>
void add_powers(const std::byte* bins, Index pitch, Index rows, Index count, double* sums) {
  constexpr Index step = scalars<Doubles>;
  Index bin = 0;
  for (; bin + step <= count; bin += step) {
    Doubles low{};
    Doubles high{};
    Index row = 0;
    do {
      const T* const parts = reinterpret_cast<const T*>(bins + row * pitch) + 2 * bin;
      const auto a = load_as<Doubles>(parts);
      const auto b = load_as<Doubles>(parts + step);
      low += a * a;
      high += b * b;
    } while (++row < rows);
    store(sums + bin, load<Doubles>(sums + bin) + pair_sums(low, high));
  }
  for (; bin < count; ++bin) {
    double sum = 0;
    for (Index row = 0; row < rows; ++row) {
      const T* const parts = reinterpret_cast<const T*>(bins + row * pitch) + 2 * bin;
      sum += double{parts[0]} * parts[0] + double{parts[1]} * parts[1];
    }
    sums[bin] += sum;
  }
}

template <class V>
void powers(const std::byte* bins, std::byte* to, Index count, core::Mirrored mirrored) {
  using T = ScalarOf<V>;
  const auto* const parts = reinterpret_cast<const T*>(bins);
  auto* const levels = reinterpret_cast<T*>(to);
  const T inner_weight = mirrored.end > 1 ? 2 : 1;
  const auto power = [&](Index bin) CROSSFFT_INLINE {
    return parts[2 * bin] * parts[2 * bin] + parts[2 * bin + 1] * parts[2 * bin + 1];
  };
  for (Index next = 0; next < count - 1 && count > scalars<V>; next += scalars<V>) {
    const Index bin = next + scalars<V> < count ? next : count - 1 - scalars<V>;
    const V a = load<V>(parts + 2 * bin);
    const V b = load<V>(parts + 2 * bin + scalars<V>);
    store(levels + bin, pair_sums(a * a, b * b) * inner_weight);
  }
  for (Index bin = 1; bin < count - 1 && count <= scalars<V>; ++bin) {
    levels[bin] = power(bin) * inner_weight;
  }
  levels[count - 1] = power(count - 1) * (count - 1 < mirrored.end ? 2 : 1);
  levels[0] = power(0);
}

}  // namespace crossfft::simd::CROSSFFT_ISA
