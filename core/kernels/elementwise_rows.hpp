// The arithmetic of the kernels that take each element alone, in the form that
// core/kernels/row_kernels.hpp describes.
#pragma once

#include "core/kernels/row_kernels.hpp"

namespace crossfft::core {

/// Packed real or complex numbers. Complex ones need only be aligned for their parts.
template <class T>
class Elements {
 public:
  Elements(const std::byte* data, bool is_real)
      : scalars_(reinterpret_cast<T*>(const_cast<std::byte*>(data))),
        is_real_(is_real),
        holds_pairs_(!is_real && is_aligned(data, sizeof(Pair<T>))) {}

  constexpr T* at(Index index) const { return scalars_ + (is_real_ ? index : 2 * index); }

  constexpr Pair<T> load(Index index) const {
    if (holds_pairs_) return pairs()[index];
    return {*at(index), is_real_ ? T{0} : at(index)[1]};
  }

  constexpr void store(Index index, Pair<T> z) const {
    if (holds_pairs_) {
      pairs()[index] = z;
      return;
    }
    *at(index) = z.re;
    if (!is_real_) at(index)[1] = z.im;
  }

 private:
  constexpr Pair<T>* pairs() const { return static_cast<Pair<T>*>(static_cast<void*>(scalars_)); }

  T* scalars_;
  bool is_real_, holds_pairs_;
};

template <class T>
struct MultiplyRows {
  Multiply k;
  Elements<T> from, to, factors, row_factors;

  constexpr Index rows() const { return k.rows; }
  constexpr Index columns() const { return k.length; }

  constexpr Pair<T> load(Index row, Index column) const {
    return from.load(row * k.length + column);
  }
  constexpr void store(Index row, Index column, Pair<T> z) const {
    Pair<T> factor = factors.load(k.first_factor(row) + column);
    if (k.row_factors != nullptr) factor = factor * row_factors.load(row % k.period);
    // A real factor must not turn an infinite part into NaN in the other.
    to.store(row * k.length + column, k.real_factors ? z * factor.re : z * factor);
  }
};

template <class T>
struct ConstantRows {
  Constant k;
  Elements<T> values;
  Pair<T> number;

  constexpr Index rows() const { return 1; }
  constexpr Index columns() const { return k.count; }

  constexpr Pair<T> load(Index /*row*/, Index index) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (k.multiplies) {
        return number.im == 0 ? values.load(index) * number.re : values.load(index) * number;
      }
    }
    return number;
  }
  constexpr void store(Index /*row*/, Index index, Pair<T> z) const { values.store(index, z); }
};

template <class T, class Run>
void with_rows(const Multiply& k, Data from, Data to, Run run) {
  run(MultiplyRows<T>{k,
                      {from.re, k.real_values},
                      {to.re, k.real_values},
                      {k.factors, k.real_factors},
                      {k.row_factors, k.real_factors}});
}

template <class T, class Run>
void with_rows(const Constant& k, Data from, Data to, Run run) {
  if constexpr (std::is_same_v<T, double>) {
    if (k.precision == Scalar::i16) return with_rows<std::int16_t>(k, from, to, run);
  }
  run(ConstantRows<T>{k, {to.re, k.is_real}, {static_cast<T>(k.re), static_cast<T>(k.im)}});
}

}  // namespace crossfft::core
