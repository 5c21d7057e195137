// The arithmetic of the STFT's kernels, in the form that core/kernels/row_kernels.hpp describes.
#pragma once

#include <algorithm>
#include <limits>

#include "core/kernels/elementwise_rows.hpp"

namespace crossfft::core {

template <class T>
constexpr T power_of(Pair<T> z) {
  return z.re * z.re + z.im * z.im;
}

/// Whether a sum of squares has neither overflowed nor lost digits to underflow.
template <class T>
constexpr bool is_in_range(T power) {
  using Limits = std::numeric_limits<T>;
  return power >= Limits::min() / Limits::epsilon() && power <= Limits::max() / 2;
}

/// `weight` counts the bins that this one stands for.
template <Levels::Form Form, class T>
constexpr T level_of(Pair<T> z, [[maybe_unused]] T weight) {
  const T power = power_of(z);
  [[maybe_unused]] const bool is_exact = is_in_range(power) || (z.re == 0 && z.im == 0);
  if constexpr (Form == Levels::Form::power) {
    return power * weight;
  } else if constexpr (Form == Levels::Form::magnitude) {
    return is_exact ? std::sqrt(power) : std::hypot(z.re, z.im);
  } else {
    return is_exact ? 10 * std::log10(power * weight)
                    : 20 * std::log10(std::hypot(z.re, z.im) * std::sqrt(weight));
  }
}

/// A NaN stays.
template <class T>
constexpr T at_least(T level, double floor) {
  return level < static_cast<T>(floor) ? static_cast<T>(floor) : level;
}

template <class T>
struct ReflectRows {
  Reflect k;
  const std::byte* samples;
  T* stretch;

  constexpr Index rows() const { return k.channels; }
  constexpr Index columns() const { return k.count * k.width; }

  constexpr T load(Index channel, Index j) const {
    const Index wanted = k.first + (j >> (k.width - 1));
    if (wanted >= k.samples + k.margin) return 0;
    const Index sample =
        wanted < 0 ? -wanted : (wanted < k.samples ? wanted : 2 * (k.samples - 1) - wanted);
    const Index at =
        (channel * k.channel_stride + sample * k.sample_stride) * k.width + (j & (k.width - 1));
    const void* const scalars = samples;
    return k.from_int16 ? static_cast<const std::int16_t*>(scalars)[at]
                        : static_cast<const T*>(scalars)[at];
  }

  constexpr void store(Index channel, Index j, T x) const { stretch[channel * columns() + j] = x; }
};

template <class T, Levels::Form Form>
struct LevelsRows {
  Levels k;
  const Pair<T>* bins;
  T* levels;

  constexpr Index rows() const { return k.rows; }
  constexpr Index columns() const { return k.bins; }
  constexpr Pair<T> load(Index row, Index bin) const { return bins[row * k.bins + bin]; }

  constexpr T level(Pair<T> z, int weight) const {
    const T found = level_of<Form>(z, static_cast<T>(weight));
    return Form == Levels::Form::decibel ? at_least(found, k.floor) : found;
  }
  constexpr void store(Index row, Index bin, Pair<T> z) const {
    levels[row * k.bins + bin] = level(z, k.mirrored.weight(bin));
  }
};

template <class T>
struct OverlapAddRows {
  static constexpr bool loops = true;

  OverlapAdd k;
  const T* window;
  const T* frames;
  T* signal;

  constexpr Index rows() const { return k.channels; }
  constexpr Index columns() const { return k.count; }

  constexpr T load(Index channel, Index j) const {
    constexpr T least_weight = static_cast<T>(OverlapAdd::least_weight);
    Index frame = std::min((k.first + j) / k.hop, k.frames - 1);
    T sum = 0;
    T weight = 0;
    for (Index at = k.first + j - frame * k.hop; frame >= 0 && at < k.length;
         --frame, at += k.hop) {
      sum += frames[(channel * k.frames + frame) * k.pitch + at] * window[at];
      weight += window[at] * window[at];
    }
    return sum * static_cast<T>(k.scale) / (weight > least_weight ? weight : 1);
  }

  constexpr void store(Index channel, Index j, T x) const { signal[channel * k.count + j] = x; }
};

template <class T, class Run>
void with_rows(const Levels& kernel, Data from, Data to, Run run) {
  using Form = Levels::Form;
  const auto* const bins = reinterpret_cast<Pair<T>*>(from.re);
  auto* const levels = reinterpret_cast<T*>(to.re);
  switch (kernel.form) {
    case Form::magnitude: return run(LevelsRows<T, Form::magnitude>{kernel, bins, levels});
    case Form::power: return run(LevelsRows<T, Form::power>{kernel, bins, levels});
    case Form::decibel: return run(LevelsRows<T, Form::decibel>{kernel, bins, levels});
  }
}

template <class T, class Run>
void with_rows(const Reflect& kernel, Data from, Data to, Run run) {
  run(ReflectRows<T>{kernel, from.re, reinterpret_cast<T*>(to.re)});
}

template <class T, class Run>
void with_rows(const OverlapAdd& kernel, Data from, Data to, Run run) {
  run(OverlapAddRows<T>{kernel, reinterpret_cast<const T*>(kernel.window),
                        reinterpret_cast<T*>(from.re), reinterpret_cast<T*>(to.re)});
}

}  // namespace crossfft::core
