// The arithmetic of the spectral kernels, in the form that core/kernels/row_kernels.hpp describes.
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

template <class T, Levels::Form Form>
struct LevelsRows {
  Levels k;
  const Pair<T>* bins;
  T* levels;

  constexpr Index rows() const { return k.rows; }
  constexpr Index columns() const { return k.bins; }
  constexpr Pair<T> load(Index row, Index bin) const { return bins[row * k.bins + bin]; }

  constexpr void store(Index row, Index bin, Pair<T> z) const {
    levels[row * k.bins + bin] = level_of<Form>(z, static_cast<T>(k.mirrored.weight(bin)));
  }
};

template <class T>
struct SumPowersRows {
  static constexpr bool loops = true;

  SumPowers k;
  const Pair<T>* bins;
  double* sums;

  constexpr Index rows() const { return k.channels * k.parts; }
  constexpr Index columns() const { return k.bins; }

  // A few at a time in their own precision, since most GPUs add doubles slowly.
  constexpr double load(Index row, Index bin) const {
    constexpr int few = 8;
    const Pair<T>* const first = bins + row / k.parts * k.frames * k.bins + bin;
    double sum = 0;
    for (Index frame = row % k.parts; frame < k.frames; frame += few * k.parts) {
      T some = 0;
      for (int i = 0; i < few; ++i) {
        const Index next = frame + i * k.parts;
        some += power_of(next < k.frames ? first[next * k.bins] : Pair<T>{});
      }
      if (is_in_range(some)) {
        sum += some;
        continue;
      }
      for (Index next = frame; next < k.frames && next < frame + few * k.parts; next += k.parts) {
        sum += power_of<double>({first[next * k.bins].re, first[next * k.bins].im});
      }
    }
    return sum;
  }

  constexpr void store(Index row, Index bin, double sum) const {
    sums[row / k.parts * k.channel_stride + row % k.parts * k.bins + bin] += sum;
  }
};

template <class T>
struct AverageRows {
  static constexpr bool loops = true;

  Average k;
  const double* sums;
  T* result;

  constexpr Index rows() const { return k.channels; }
  constexpr Index columns() const { return k.bins; }

  constexpr double load(Index channel, Index bin) const {
    double sum = 0;
    for (Index part = 0; part < k.parts; ++part) {
      sum += sums[(channel * k.parts + part) * k.bins + bin];
    }
    return sum;
  }

  constexpr void store(Index channel, Index bin, double sum) const {
    result[channel * k.channel_stride + bin * k.bin_stride] =
        static_cast<T>(sum * k.scale * k.mirrored.weight(bin));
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
void with_rows(const SumPowers& kernel, Data from, Data to, Run run) {
  run(SumPowersRows<T>{kernel, reinterpret_cast<Pair<T>*>(from.re),
                       reinterpret_cast<double*>(to.re)});
}

template <class T, class Run>
void with_rows(const Average& kernel, Data from, Data to, Run run) {
  run(AverageRows<T>{kernel, reinterpret_cast<double*>(from.re), reinterpret_cast<T*>(to.re)});
}

template <class T, class Run>
void with_rows(const OverlapAdd& kernel, Data from, Data to, Run run) {
  run(OverlapAddRows<T>{kernel, reinterpret_cast<const T*>(kernel.window),
                        reinterpret_cast<T*>(from.re), reinterpret_cast<T*>(to.re)});
}

/// Calls `run` with the operation that computes any kernel of rows, in the kernel's own precision.
template <class RowKernel, class Run>
void run_rows(const RowKernel& kernel, Data from, Data to, Run run) {
  if (kernel.precision == Scalar::f32) return with_rows<float>(kernel, from, to, run);
  with_rows<double>(kernel, from, to, run);
}

}  // namespace crossfft::core
