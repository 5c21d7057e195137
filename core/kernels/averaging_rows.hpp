// The arithmetic of the kernels that average over frames, in the form that
// core/kernels/row_kernels.hpp describes.
#pragma once

#include "core/kernels/spectral_rows.hpp"

namespace crossfft::core {

/// A NaN stays.
constexpr double greater_of(double a, double b) { return a >= b || std::isnan(a) ? a : b; }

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

template <class T, int Terms, Products::Gather How>
struct ProductsRows {
  static constexpr bool loops = true;
  using Values = std::array<double, Terms>;

  Products k;
  const T *xs, *ys;
  double* sums;

  constexpr Index rows() const { return k.channels * k.parts; }
  constexpr Index columns() const { return k.bins; }

  /// In double, which holds the product of any two floats.
  constexpr Values terms_at(Index at) const {
    const Pair<double> x{xs[2 * at], xs[2 * at + 1]};
    if constexpr (Terms == 1) {
      return {power_of(x)};
    } else {
      const Pair<double> y{ys[2 * at], ys[2 * at + 1]};
      Values values{x.re * y.re + x.im * y.im, x.re * y.im - x.im * y.re};
      if constexpr (Terms > 2) {
        values[2] = power_of(x);
        values[3] = power_of(y);
      }
      return values;
    }
  }

  static constexpr void gather(double& kept, double next) {
    if constexpr (How == Products::Gather::sum) kept += next;
    if constexpr (How == Products::Gather::greatest) kept = greater_of(kept, next);
    if constexpr (How == Products::Gather::none) kept = next;
  }

  constexpr double* part(Index row) const {
    return sums + row / k.parts * k.channel_stride + row % k.parts * Terms * k.bins;
  }

  constexpr Values load(Index row, Index bin) const {
    const Index first = row / k.parts * k.frames * k.bins + bin;
    Values values{};
    for (Index frame = row % k.parts; frame < k.frames; frame += k.parts) {
      const Values next = terms_at(first + frame * k.bins);
      for (int term = 0; term < Terms; ++term) gather(values[term], next[term]);
    }
    return values;
  }

  constexpr void store(Index row, Index bin, const Values& values) const {
    for (int term = 0; term < Terms; ++term) gather(part(row)[term * k.bins + bin], values[term]);
  }
};

template <class T>
struct TotalsRows {
  static constexpr bool loops = true;
  using Form = Totals::Form;
  using Values = std::array<double, Products::most_terms>;

  Totals k;
  const double* sums;
  T* result;

  constexpr Index rows() const { return k.channels; }
  constexpr Index columns() const { return k.bins; }

  constexpr const double* row_of(Index channel, Index part, int term) const {
    return sums + ((channel * k.parts + part) * k.terms() + term) * k.bins;
  }
  constexpr void gather(double& kept, double next) const {
    kept = k.form == Form::greatest_power ? greater_of(kept, next) : kept + next;
  }

  constexpr Values load(Index channel, Index bin) const {
    Values totals{};
    for (int term = 0; term < Products::most_terms; ++term) {
      for (Index part = 0; part < k.parts && term < k.terms(); ++part) {
        gather(totals[term], row_of(channel, part, term)[bin]);
      }
    }
    return totals;
  }

  // Dividing first keeps the squares of powers from overflowing.
  constexpr Pair<double> value_of(Index bin, const Values& totals) const {
    const auto [re, im, xx, yy] = totals;
    if (k.form <= Form::cross) return Pair<double>{re, im} * k.scale * k.mirrored.weight(bin);
    const Pair<double> h1{re / xx, im / xx};
    const double coherence = h1.re * (re / yy) + h1.im * (im / yy);
    if (k.form == Form::coherence) return {coherence, 0};
    return k.form == Form::h1 ? h1 : Pair<double>{h1.re / coherence, h1.im / coherence};
  }

  constexpr void store(Index channel, Index bin, const Values& totals) const {
    const Pair<double> value = value_of(bin, totals);
    T* const to =
        result + (channel * k.channel_stride + bin * k.bin_stride) * (k.is_complex() ? 2 : 1);
    to[0] = static_cast<T>(value.re);
    if (k.is_complex()) to[1] = static_cast<T>(value.im);
  }
};

template <class T, class Run>
void with_rows(const SumPowers& kernel, Data from, Data to, Run run) {
  run(SumPowersRows<T>{kernel, reinterpret_cast<Pair<T>*>(from.re),
                       reinterpret_cast<double*>(to.re)});
}

/// The bins of y are the second plane of `from`.
template <class T, class Run>
void with_rows(const Products& kernel, Data from, Data to, Run run) {
  using Gather = Products::Gather;
  const auto* const xs = reinterpret_cast<const T*>(from.re);
  const auto* const ys = reinterpret_cast<const T*>(from.im);
  auto* const sums = reinterpret_cast<double*>(to.re);
  if (kernel.gather == Gather::greatest) {
    return run(ProductsRows<T, 1, Gather::greatest>{kernel, xs, ys, sums});
  }
  if (kernel.gather == Gather::none) {
    if (kernel.terms == 1) return run(ProductsRows<T, 1, Gather::none>{kernel, xs, ys, sums});
    return run(ProductsRows<T, 2, Gather::none>{kernel, xs, ys, sums});
  }
  if (kernel.terms == 2) return run(ProductsRows<T, 2, Gather::sum>{kernel, xs, ys, sums});
  run(ProductsRows<T, Products::most_terms, Gather::sum>{kernel, xs, ys, sums});
}

template <class T, class Run>
void with_rows(const Totals& kernel, Data from, Data to, Run run) {
  run(TotalsRows<T>{kernel, reinterpret_cast<double*>(from.re), reinterpret_cast<T*>(to.re)});
}

}  // namespace crossfft::core
