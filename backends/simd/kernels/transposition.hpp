#pragma once

#include "backends/simd/kernels/passes.hpp"

namespace crossfft::simd::CROSSFFT_ISA {

/// Where a square of a Transposition starts, and how much of it there is.
struct Square {
  Index row, column, rows, columns;
  const std::byte *fine, *coarse;  ///< its first row's twiddles
};

template <class V, class Access>
CROSSFFT_INLINE inline void transpose_square(const Transposition& t, const std::byte* from,
                                             std::byte* to, const Square& square) {
  const Access in(t.from_is_padded ? lanes<V> : square.columns);
  const Access out(t.to_is_padded ? lanes<V> : square.rows);
  const Index offset = square.column * complex_bytes<V>;
  const Index stride = opaque(t.to_stride);
  to += square.column * stride + square.row * complex_bytes<V>;
  Array<V, lanes<V>> z;
  CROSSFFT_UNROLL for (int i = 0; i < lanes<V>; ++i) {
    const Index row = square.row + i;
    z[i] =
        i >= square.rows
            ? V{}
            : in.load(from + offset + (t.places != nullptr ? t.places[row] : row * t.from_stride));
  }
  if (square.fine != nullptr) {
    const Index step = opaque(t.twiddle_stride);
    CROSSFFT_UNROLL for (int i = 0; i < lanes<V>; ++i) {
      z[i] = z[i] * load_factors<V>(square.fine + offset + i * step);
    }
    if (square.coarse != nullptr) {
      const Factor<V> w = load_factors<V>(square.coarse + offset);
      CROSSFFT_UNROLL for (int i = 0; i < lanes<V>; ++i) z[i] = z[i] * w;
    }
  }
  transpose(&z[0]);
  CROSSFFT_UNROLL for (int i = 0; i < lanes<V>; ++i) {
    if (i < square.columns) out.store(to + i * stride, z[i]);
  }
}

template <class V>
void transpose_rows(const Transposition& given, const std::byte* from, std::byte* to, Index rows,
                    Index columns, Prefetch* prefetch) {
  constexpr Index side = lanes<V>;
  const Transposition t = given;  // which no store can change
  const std::byte* coarse = t.coarse;
  for (Index row = 0, phase = 0; row < rows; row += side) {
    const Index height = rows - row < side ? rows - row : side;
    const std::byte* const fine = t.fine != nullptr ? t.fine + phase * t.twiddle_stride : nullptr;
    for (Index column = 0; column < columns; column += side) {
      if (height == side && column + side <= columns) {
        transpose_square<V, Whole<V>>(t, from, to, {row, column, side, side, fine, coarse});
      } else {
        const Index width = columns - column < side ? columns - column : side;
        transpose_square<V, Partial<V>>(t, from, to, {row, column, height, width, fine, coarse});
      }
      advance(prefetch, side);
    }
    phase += side;
    if (phase == t.period && coarse != nullptr) {
      phase = 0;
      coarse += t.twiddle_stride;
    }
  }
}

template <class V, bool Gathers>
void copy_rows(const RowCopy& given, const std::byte* from, std::byte* to, Index columns) {
  constexpr Index lines_ahead = 64;
  const RowCopy copy = given;
  const Index bytes = columns * complex_bytes<V>;
  const Index whole = bytes & -vector_bytes;
  const Index ahead = (lines_ahead * line_bytes / bytes + 1) * copy.stride;
  const Partial<V> rest(columns % lanes<V>);
  for (Index row = 0; row < copy.rows; ++row) {
    const std::byte* const source = from + (Gathers ? row * copy.stride : copy.places[row]);
    std::byte* const target = to + (Gathers ? copy.places[row] : row * copy.stride);
    const std::byte* const later = (Gathers ? source : target) + ahead;
    for (Index at = 0; at < whole; at += vector_bytes) {
      __builtin_prefetch(later + at, 0, 2);
      store(target + at, load<V>(source + at));
    }
    __builtin_prefetch(later + bytes - 1, 0, 2);
    if (whole == bytes) continue;
    const V last = rest.load(source + whole);
    Gathers ? store(target + whole, last) : rest.store(target + whole, last);
  }
}

}  // namespace crossfft::simd::CROSSFFT_ISA
