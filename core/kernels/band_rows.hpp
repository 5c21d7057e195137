// The arithmetic of the kernels around the transform of a whole signal, in the form that
// core/kernels/row_kernels.hpp describes.
#pragma once

#include "core/kernels/spectral_rows.hpp"

namespace crossfft::core {

template <class T>
struct RebinRows {
  Rebin k;
  const Pair<T>* from;
  Pair<T>* to;

  constexpr Index rows() const { return k.rows; }
  constexpr Index columns() const { return k.to.bins(); }

  constexpr Pair<T> factor_at(Index frequency) const {
    const auto size =
        static_cast<T>(frequency > 0 ? k.above : (frequency < 0 ? k.below : k.at_zero));
    return k.turns ? Pair<T>{0, size} : Pair<T>{size, 0};
  }

  constexpr Pair<T> value_at(Index row, Index frequency) const {
    if (frequency < k.lowest || frequency > k.highest) return {};
    const Index size = frequency < 0 ? -frequency : frequency;
    const bool is_mirrored = frequency < 0 && k.from.is_half;
    const Pair<T> z =
        from[row * k.from.bins() + (frequency >= 0 || is_mirrored ? size : k.from.points - size)];
    return Pair<T>{z.re, is_mirrored ? -z.im : z.im} * factor_at(frequency) *
           static_cast<T>(2 * size == k.from.points ? k.nyquist : 1);
  }

  constexpr Pair<T> load(Index row, Index bin) const {
    if (2 * bin == k.to.points) return value_at(row, bin) + value_at(row, -bin);
    return value_at(row, 2 * bin < k.to.points ? bin : bin - k.to.points);
  }
  constexpr void store(Index row, Index bin, Pair<T> z) const { to[row * columns() + bin] = z; }
};

template <class T>
struct MagnitudesRows {
  Magnitudes k;
  const T *re, *im;
  Index stride;
  T* magnitudes;

  constexpr Index rows() const { return 1; }
  constexpr Index columns() const { return k.count; }
  constexpr Pair<T> load(Index /*row*/, Index i) const { return {re[i * stride], im[i * stride]}; }

  constexpr void store(Index /*row*/, Index i, Pair<T> z) const {
    magnitudes[i] = level_of<Levels::Form::magnitude>(z, T{1});
  }
};

template <class T, class Run>
void with_rows(const Rebin& kernel, Data from, Data to, Run run) {
  run(RebinRows<T>{kernel, reinterpret_cast<Pair<T>*>(from.re), reinterpret_cast<Pair<T>*>(to.re)});
}

template <class T, class Run>
void with_rows(const Magnitudes& kernel, Data from, Data to, Run run) {
  const auto* const re = reinterpret_cast<const T*>(from.re);
  const bool is_split = from.im != nullptr;
  run(MagnitudesRows<T>{kernel, re, is_split ? reinterpret_cast<const T*>(from.im) : re + 1,
                        is_split ? 1 : 2, reinterpret_cast<T*>(to.re)});
}

}  // namespace crossfft::core
