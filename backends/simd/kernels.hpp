// The loops that are compiled once for each instruction set and precision. The rest of the engine
// reaches them through a table, and knows neither. Strides are in bytes.
#pragma once

#include <array>

#include "backends/simd/prefetch.hpp"
#include "core/kernels/spectral_kernels.hpp"

namespace crossfft::simd {

/// One sweep of butterflies down adjacent columns of complex numbers, a column to a vector's lane.
struct Pass {
  struct Side {
    Index leg = 0;           ///< between the points of a butterfly
    Index step = 0;          ///< between butterflies
    Index panel = 0;         ///< between sets of columns
    bool is_padded = false;  ///< to whole vectors
  };
  using Kernel = void (*)(const Pass& pass, const std::byte* from, std::byte* to, Index columns,
                          Index panels, Prefetch* prefetch);

  Kernel kernel = nullptr;
  Index radix = 1;
  Index butterflies = 1;  ///< in a column
  bool inverse = false;
  Side from, to;
  /// For each butterfly, a factor for each result. The first is real: it only scales.
  const std::byte* twiddles = nullptr;
  /// Without twiddles, butterfly j reads at this many bytes, and not at j steps.
  const Index* places = nullptr;
  /// For a radix that has no kernel of its own: root j * k, for k and then j from 1 to radix / 2.
  const std::byte* roots = nullptr;

  [[gnu::always_inline]] void operator()(const std::byte* source, std::byte* target, Index columns,
                                         Index panels, Prefetch* prefetch) const {
    kernel(*this, source, target, columns, panels, prefetch);
  }
};

/// Rows become columns.
struct Transposition {
  using Kernel = void (*)(const Transposition&, const std::byte* from, std::byte* to, Index rows,
                          Index columns, Prefetch* prefetch);

  Index from_stride = 0, to_stride = 0;
  bool from_is_padded = false, to_is_padded = false;  ///< rows, to whole vectors
  const Index* places = nullptr;                      ///< if set, of the rows that are read

  /// If set, row r is first multiplied by row r % period of `fine`, and by row r / period of
  /// `coarse` if there is one. The period is a multiple of the lanes, and the rows are padded.
  const std::byte* fine = nullptr;
  const std::byte* coarse = nullptr;
  Index period = 0, twiddle_stride = 0;
};

/// Moves short rows between a work array and memory where each has a page to itself. A loop this
/// tight keeps many more of them on their way than butterflies could.
struct RowCopy {
  const Index* places = nullptr;  ///< of the rows in the work array
  Index stride = 0;               ///< in memory
  Index rows = 0;
};

/// Joins bins k and `half` - k of a complex transform into a real one's of twice the length, or
/// parts them again. It may work in place.
struct RealButterflies {
  Index half = 0;
  Index first = 0, count = 0;  ///< of k
  /// (1 - i w^k) / 2 from the first k on. With a `rotation`, it is 1/2 + factor * rotation.
  const std::byte* factors = nullptr;
  const std::byte* rotation = nullptr;
  Index from_distance = 0, to_distance = 0;  ///< between rows
};

constexpr Index largest_fixed_radix = 32;
constexpr Index largest_whole_radix = 16;
constexpr Index largest_radix = 127;
/// Results that the kernel for any odd radix sums at once; its roots are padded to a multiple.
constexpr Index odd_radix_unroll = 4;

struct Kernels {
  /// Null where a radix has no such kernel.
  struct Radix {
    Pass::Kernel plain = nullptr, twiddled = nullptr;
    /// The first pass of a contiguous row, with a butterfly to a lane. It leaves a row of results
    /// for each butterfly, at a place for each vector of them. Its twiddles are vectors. It needs
    /// at least one vector.
    Pass::Kernel transposing = nullptr;
    /// That pass and a second, of the radix that is the index, without leaving the registers. Each
    /// vector of twiddles is stored as two: its real parts, and its imaginary ones.
    std::array<Pass::Kernel, largest_whole_radix + 1> whole{};
  };

  core::Scalar precision;
  Index complex_bytes;
  Index lanes;  ///< complex numbers in a vector
  Index registers;
  std::array<Radix, largest_fixed_radix + 1> radices;
  Pass::Kernel odd_radix;

  Transposition::Kernel transpose;
  void (*gather)(const RowCopy&, const std::byte* from, std::byte* work, Index columns);
  void (*scatter)(const RowCopy&, const std::byte* work, std::byte* to, Index columns);
  void (*real_butterflies)(const RealButterflies&, const std::byte* from, std::byte* to, Index rows,
                           Prefetch* prefetch);
  /// Element by element, after conjugating `from` if asked.
  void (*multiply)(const std::byte* from, const std::byte* factors, std::byte* to, Index count,
                   bool conjugates);
  /// Multiplies each run of whole vectors by the same factors, and by a rotation of its own.
  void (*rotate)(std::byte* points, const std::byte* factors, Index run, const std::byte* rotations,
                 Index runs);
  /// Real numbers as complex ones; and the real parts of complex ones.
  void (*from_reals)(const std::byte* from, std::byte* to, Index count);
  void (*to_reals)(const std::byte* from, std::byte* to, Index count);
  void (*from_int16)(const std::byte* from, std::byte* to, Index count);

  /// One frame, from samples of the kernels' precision. It may work in place.
  void (*window)(const core::Frames&, const std::byte* from, std::byte* to);
  void (*powers)(const std::byte* bins, std::byte* to, Index count, core::Mirrored);
  void (*add_powers)(const std::byte* bins, Index pitch, Index rows, Index count, double* sums);

  [[gnu::always_inline]] Index vector_bytes() const { return lanes * complex_bytes; }
};

struct InstructionSet {
  Kernels floats, doubles;
};

}  // namespace crossfft::simd
