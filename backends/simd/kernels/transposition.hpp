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
    z[i] = i >= square.rows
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
  if (std::is_same_v<Access, Whole<V>> && t.streams) {
    CROSSFFT_UNROLL for (int i = 0; i < lanes<V>; ++i) stream(to + i * stride, z[i]);
    return;
  }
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
  // Streamed squares must be aligned, so the first may be short.
  const Index misalignment = t.streams ? reinterpret_cast<std::uintptr_t>(to) % vector_bytes : 0;
  Index height = side - misalignment / complex_bytes<V>;
  for (Index row = 0, phase = 0; row < rows; row += height, height = side) {
    if (height > rows - row) height = rows - row;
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
    if ((phase += height) >= t.period && coarse != nullptr) {
      phase -= t.period;
      coarse += t.twiddle_stride;
    }
  }
}

}  // namespace crossfft::simd::CROSSFFT_ISA
