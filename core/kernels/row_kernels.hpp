// The arithmetic of the kernels that work on rows. It is constexpr so that nvcc can compile it for
// the GPU and the tests can run the very same code on the CPU.
//
// An operation covers rows() x columns() independent positions. Loading is apart from storing so
// that a GPU thread can have several loads in flight; an operation that `loops` has them anyway.
#pragma once

#include <cmath>
#include <numbers>

#include "core/kernels/kernels.hpp"

namespace crossfft::core {

template <class T>
struct alignas(2 * sizeof(T)) Pair {
  T re, im;

  friend constexpr Pair operator+(Pair a, Pair b) { return {a.re + b.re, a.im + b.im}; }
  friend constexpr Pair operator-(Pair a, Pair b) { return {a.re - b.re, a.im - b.im}; }
  friend constexpr Pair operator*(Pair a, T b) { return {a.re * b, a.im * b}; }
  friend constexpr Pair operator*(Pair a, Pair b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
};

/// z * exp(i * angle)
template <class T>
constexpr Pair<T> rotated(Pair<T> z, T angle) {
  return z * Pair<T>{std::cos(angle), std::sin(angle)};
}

/// The same for angles within an eighth of a turn, by Taylor's series: quicker than reducing them.
template <class T>
constexpr Pair<T> nudged(Pair<T> z, T angle) {
  constexpr int terms = sizeof(T) == sizeof(float) ? 5 : 9;
  const T square = angle * angle;
  T c = 1;
  T s = 1;
  for (int i = terms; i > 0; --i) {
    c = 1 - c * (square * (T{1} / static_cast<T>(2 * i * (2 * i - 1))));
    s = 1 - s * (square * (T{1} / static_cast<T>(2 * i * (2 * i + 1))));
  }
  return {z.re * c - z.im * (s * angle), z.re * (s * angle) + z.im * c};
}

template <class T>
struct HermitianRows {
  Hermitian k;
  Pair<T>* bins;

  constexpr Index rows() const { return k.batch * k.planes * k.rows; }
  constexpr Index columns() const { return real_bins() + (k.completes ? (k.length - 1) / 2 : 0); }

  constexpr Pair<T> load(Index row, Index column) const {
    const auto [own, mirror] = places(row, column);
    if (column >= real_bins()) return {mirror->re, -mirror->im};
    if (own > mirror) return {};
    if (own == mirror) return {own->re, 0};
    return {(own->re + mirror->re) / 2, (own->im - mirror->im) / 2};
  }

  constexpr void store(Index row, Index column, Pair<T> value) const {
    const auto [own, mirror] = places(row, column);
    if (column < real_bins()) {
      if (own > mirror) return;  // the first of a pair writes both
      *mirror = {value.re, -value.im};
    }
    *own = value;
  }

  struct Places {
    Pair<T>*own, *mirror;
  };

  constexpr Index real_bins() const { return 2 - k.length % 2; }

  constexpr Places places(Index row, Index column) const {
    const bool real = column < real_bins();
    const Index bin = real ? column * (k.length / 2) : k.length / 2 + 1 + column - real_bins();
    const Index item_rows = k.planes * k.rows;
    Index item = row;
    Index own = 0;
    Index mirror = 0;
    if (item_rows > 1) {
      item = row / item_rows;
      own = row - item * item_rows;
      const Index plane = own / k.rows;
      const Index line = own - plane * k.rows;
      mirror = (plane > 0 ? k.planes - plane : 0) * k.rows + (line > 0 ? k.rows - line : 0);
    }
    Pair<T>* first = bins + item * k.batch_stride;
    return {first + own * k.row_stride + bin,
            first + mirror * k.row_stride + (real ? bin : k.length - bin)};
  }
};

template <class T>
struct RealBinsRows {
  RealBins k;
  const Pair<T>* from;
  Pair<T>* to;
  T scale;

  constexpr Index rows() const { return k.rows; }
  constexpr Index columns() const { return k.length / 2 + 1; }
  constexpr Pair<T> load(Index row, Index column) const { return from[row * columns() + column]; }

  constexpr void store(Index row, Index column, Pair<T> z) const {
    to[row * columns() + column] = {scale * z.re,
                                    column == 0 || 2 * column == k.length ? 0 : scale * z.im};
  }
};

/// Rotates by multiples of an angle, which a GPU computes faster than it would look them up.
template <class T, bool IsSmall>
struct ComputedRotation {
  T unit_angle;

  constexpr Pair<T> operator()(Pair<T> z, Index units) const {
    const T angle = static_cast<T>(units) * unit_angle;
    return IsSmall ? nudged(z, angle) : rotated(z, angle);
  }
};

/// What folding and unfolding share. Types II to IV follow Makhoul: even samples in order, then odd
/// ones reversed. Their DSTs are DCTs with one side reversed and the other's signs alternating.
template <class T, class Rotation>
struct TrigonometricRows {
  static constexpr T sqrt2 = std::numbers::sqrt2_v<T>;

  Trigonometric k;
  T* signal;
  T* work;
  Rotation rotate;  // by multiples of pi / (4 * length)
  T scale;

  constexpr TrigonometricRows(const Trigonometric& kernel, std::byte* signal_rows,
                              std::byte* work_rows, Rotation rotation)
      : k(kernel),
        signal(static_cast<T*>(static_cast<void*>(signal_rows))),
        work(static_cast<T*>(static_cast<void*>(work_rows))),
        rotate(rotation),
        scale(static_cast<T>(kernel.scale)) {}

  constexpr Index rows() const { return k.rows; }
  constexpr T& sample(Index row, Index j) const { return signal[row * k.signal_pitch + j]; }
  constexpr T& mirrored(Index row, Index j) const {
    return sample(row, k.sine() ? k.length - 1 - j : j);
  }
  constexpr T& real(Index row, Index j) const { return work[row * k.work_pitch + j]; }
  constexpr Pair<T>& bin(Index row, Index j) const {
    return static_cast<Pair<T>*>(static_cast<void*>(work + row * k.work_pitch))[j];
  }
  constexpr Index reordered(Index j) const {
    return (j & 1) != 0 ? k.length - 1 - (j >> 1) : j >> 1;
  }
  constexpr bool weighs_first(Index j) const { return k.orthogonal && j == 0; }
  constexpr bool weighs_end(Index j) const { return k.orthogonal && (j == 0 || j == k.length - 1); }
};

template <class T, int Type, class Rotation>
struct FoldRows : TrigonometricRows<T, Rotation> {
  using Base = TrigonometricRows<T, Rotation>;
  using Base::Base;
  using Base::k;

  constexpr Index columns() const {
    if constexpr (Type == 2) return (k.length + 1) / 2;  // an even sample and an odd one each
    return Type == 3 ? k.length / 2 + 1 : k.fourier_length();
  }

  constexpr Pair<T> load(Index row, Index j) const {
    const Index n = k.length;
    if constexpr (Type == 1) {
      if (k.sine()) {
        if (j == 0 || j == n + 1) return {};
        return {j <= n ? this->sample(row, j - 1) : -this->sample(row, 2 * n + 1 - j), 0};
      }
      const T x = this->sample(row, j < n ? j : 2 * n - 2 - j);
      return {this->weighs_end(j) ? x * Base::sqrt2 : x, 0};
    } else if constexpr (Type == 2) {
      return {this->sample(row, 2 * j), 2 * j + 1 < n ? this->sample(row, 2 * j + 1) : 0};
    } else if constexpr (Type == 3) {
      return {this->mirrored(row, j), j > 0 ? this->mirrored(row, n - j) : 0};
    } else {
      return {this->sample(row, j), 0};
    }
  }

  constexpr void store(Index row, Index j, Pair<T> x) const {
    // A library may read the padding of real rows, though it ignores it.
    if (Type <= 2 && j == 0) {
      for (Index end = k.fourier_length(); end < k.work_pitch; ++end) this->real(row, end) = 0;
    }
    if constexpr (Type == 1) {
      this->real(row, j) = x.re;
    } else if constexpr (Type == 2) {
      this->real(row, j) = x.re;
      if (2 * j + 1 < k.length) this->real(row, k.length - 1 - j) = k.sine() ? -x.im : x.im;
    } else if constexpr (Type == 3) {
      const T re = this->weighs_first(j) ? x.re * Base::sqrt2 : x.re;
      this->bin(row, j) = this->rotate({re, -x.im}, 2 * j);
    } else {
      const Index place = this->reordered(j);
      this->bin(row, place) =
          this->rotate({(j & 1) != 0 && !k.sine() ? -x.re : x.re, 0}, -4 * place);
    }
  }
};

template <class T, int Type, class Rotation>
struct UnfoldRows : TrigonometricRows<T, Rotation> {
  using Base = TrigonometricRows<T, Rotation>;
  using Base::Base;
  using Base::k;
  using Base::scale;

  constexpr Index columns() const { return Type == 2 ? k.length / 2 + 1 : k.length; }

  constexpr Pair<T> load(Index row, Index j) const {
    if constexpr (Type == 3) return {this->real(row, this->reordered(j)), 0};
    return this->bin(row, Type == 1 && k.sine() ? j + 1 : j);
  }

  constexpr void store(Index row, Index j, Pair<T> z) const {
    if constexpr (Type == 1) {
      const T cosine = this->weighs_end(j) ? z.re / Base::sqrt2 : z.re;
      this->sample(row, j) = scale * (k.sine() ? -z.im : cosine);
    } else if constexpr (Type == 2) {
      const Pair<T> y = this->rotate(z, -2 * j);
      this->mirrored(row, j) = (this->weighs_first(j) ? Base::sqrt2 : 2) * scale * y.re;
      if (j > 0 && 2 * j != k.length) this->mirrored(row, k.length - j) = -2 * scale * y.im;
    } else if constexpr (Type == 3) {
      this->sample(row, j) = scale * ((j & 1) != 0 && k.sine() ? -z.re : z.re);
    } else {
      this->mirrored(row, j) = 2 * scale * this->rotate(z, -(2 * j + 1)).re;
    }
  }
};

template <class T>
struct TwiddleRows {
  Twiddle k;
  Pair<T>* values;

  constexpr Index rows() const { return k.rows; }
  constexpr Index columns() const { return k.length; }
  constexpr Pair<T> load(Index row, Index column) const { return values[row * k.length + column]; }

  // In double, since a float cannot tell the angles of so long a transform apart.
  constexpr void store(Index row, Index column, Pair<T> z) const {
    const double turns =
        static_cast<double>((k.first_row + row) * column) / static_cast<double>(k.points);
    const auto [re, im] =
        rotated<double>({z.re, z.im}, (k.inverse ? 2 : -2) * std::numbers::pi * turns);
    values[row * k.length + column] = {static_cast<T>(re), static_cast<T>(im)};
  }
};

/// Calls `run` with the operation that computes a kernel in precision T.
template <class T, class Run>
void with_rows(const Hermitian& kernel, Data /*from*/, Data to, Run run) {
  run(HermitianRows<T>{kernel, reinterpret_cast<Pair<T>*>(to.re)});
}

template <class T, class Run>
void with_rows(const RealBins& kernel, Data from, Data to, Run run) {
  run(RealBinsRows<T>{kernel, reinterpret_cast<Pair<T>*>(from.re),
                      reinterpret_cast<Pair<T>*>(to.re), static_cast<T>(kernel.scale)});
}

template <class T, class Run>
void with_rows(const Twiddle& kernel, Data /*from*/, Data to, Run run) {
  run(TwiddleRows<T>{kernel, reinterpret_cast<Pair<T>*>(to.re)});
}

template <class T, int Type = 1, class Run>
void with_rows(const Trigonometric& kernel, Data from, Data to, Run run) {
  using Rotation = ComputedRotation<T, Type != 4>;
  const Rotation rotation{
      static_cast<T>(std::numbers::pi / 4 / static_cast<double>(kernel.length))};
  if (kernel.type() != Type) {
    if constexpr (Type < 4) with_rows<T, Type + 1>(kernel, from, to, run);
  } else if (kernel.stage == Trigonometric::Stage::fold) {
    run(FoldRows<T, Type, Rotation>(kernel, from.re, to.re, rotation));
  } else {
    run(UnfoldRows<T, Type, Rotation>(kernel, to.re, from.re, rotation));
  }
}

}  // namespace crossfft::core
