// The closed set of kernels that a Device launches, as plain data.
#pragma once

#include <array>
#include <crossfft/transform.hpp>
#include <variant>

#include "core/kernels/spectral_kernels.hpp"

namespace crossfft::core {

/// Gathers and scatters: a strided copy that converts, scales and zero-pads. A real source has
/// zero imaginary parts, and a real destination drops them. Source and destination may be one
/// array.
struct Remap {
  struct Axis {
    Index extent = 1;
    Index filled = 1;  ///< positions from here on have no source and get zero
    Index from_stride = 0;
    Index to_stride = 0;
  };
  static constexpr int max_rank = 10;

  Element from;
  Element to;
  double scale = 1;
  int rank = 2;             ///< at least 2
  bool transposes = false;  ///< axis 0 is fastest in the destination; if set, axis 1 in the source
  std::array<Axis, max_rank> axes{};
};

/// Makes bins a real signal's, in place: the DC and Nyquist planes become their Hermitian part.
struct Hermitian {
  Scalar precision = Scalar::f32;
  Index batch = 1;
  Index planes = 1;  ///< the extents of one transform, slowest first
  Index rows = 1;
  Index length = 1;
  Index batch_stride = 0;
  Index row_stride = 0;
  bool completes = false;  ///< rows have room for all `length` bins: fill in those past the half
};

/// The same for one axis, while copying and scaling packed rows: a kernel less for the usual case.
struct RealBins {
  Scalar precision = Scalar::f32;
  Index rows = 1;
  Index length = 1;
  double scale = 1;
};

/// Reorders and twiddles rows so that a Fourier transform between `fold` and `unfold` gives a DCT
/// or DST. Folding reads signal rows and writes work rows; unfolding does the opposite.
struct Trigonometric {
  enum class Stage { fold, unfold };

  Stage stage = Stage::fold;
  Scalar precision = Scalar::f32;
  Kind kind = Kind::dct2;
  bool orthogonal = false;
  Index rows = 1;
  Index length = 1;
  Index signal_pitch = 0;  ///< reals from row to row
  Index work_pitch = 0;
  double scale = 1;

  constexpr bool sine() const { return kind >= Kind::dst1; }
  constexpr int type() const { return (static_cast<int>(kind) - 1) % 4 + 1; }
  constexpr Index fourier_length() const {
    return type() != 1 ? length : 2 * (sine() ? length + 1 : length - 1);
  }
};

/// Joins the two passes of a long transform: multiplies column c of packed row r, in place, by the
/// (r * c)th power of the transform's root of unity.
struct Twiddle {
  Scalar precision = Scalar::f32;
  bool inverse = false;
  Index points = 1;
  Index length = 1;  ///< of a row
  Index first_row = 0;
  Index rows = 1;
};

/// Multiplies packed rows by a row of factors. Source and destination may be one array.
struct Multiply {
  Scalar precision = Scalar::f32;
  Index rows = 1;
  Index length = 1;
  const std::byte* factors = nullptr;
  bool real_values = false;
  bool real_factors = false;
  Index set_rows = 0;  ///< if not 0, the next row of factors serves after each so many rows
  const std::byte* row_factors = nullptr;  ///< if given, one more for each row
  Index period = 1;                        ///< of those

  constexpr Index first_factor(Index row) const {
    return set_rows > 0 ? row / set_rows * length : 0;
  }
};

/// Sets packed elements to one number, or multiplies them by it. Only setting takes int16.
struct Constant {
  Scalar precision = Scalar::f32;
  bool is_real = true;
  bool multiplies = false;
  Index count = 1;
  double re = 0;
  double im = 0;
};

using Kernel = std::variant<Remap, Hermitian, RealBins, Trigonometric, Twiddle, Multiply, Constant,
                            Frames, Reflect, Levels, SumPowers, Products, Medians, Totals,
                            OverlapAdd, Rebin, Magnitudes>;

}  // namespace crossfft::core
