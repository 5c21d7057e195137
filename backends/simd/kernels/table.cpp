// Compiled once for each instruction set, which CROSSFFT_ISA names. Nothing here may call an inline
// function from elsewhere: the linker could give this copy of it to a CPU that cannot run it.
#include "backends/simd/kernels/elementwise.hpp"
#include "backends/simd/kernels/spectral.hpp"
#include "backends/simd/kernels/transposition.hpp"

namespace crossfft::simd::CROSSFFT_ISA {
namespace {

/// For the lengths that fit the registers, or nearly; mostly by the squarest split.
template <class V, int R1, int R2>
constexpr Pass::Kernel whole_kernel() {
  constexpr bool is_square = R1 == 4 ? R2 >= 3 && (R2 <= 8 || R2 % 2 == 1) : 2 * R2 > R1;
  if constexpr ((R1 == 4 || R1 == 8 || R1 == 16) && R1 >= lanes<V> && is_square &&
                R1 * R2 <= (2 < lanes<V> ? 32 : 16) * lanes<V>) {
    return whole_rows<V, R1, R2>;
  }
  return nullptr;
}

template <class V, int R>
constexpr Kernels::Radix radix() {
  Kernels::Radix kernels;
  // Much beyond the registers, spills cost more than another pass.
  if constexpr (R <= registers) {
    kernels = {fixed_pass<V, R, false>, fixed_pass<V, R, true>};
    if constexpr ((R >= 4 && R % 2 == 0) || R == 15 || R == 25) {
      kernels.transposing = transposing_pass<V, R>;
    }
    [&]<int... Second>(std::integer_sequence<int, Second...>) {
      kernels.whole = {whole_kernel<V, R, Second>()...};
    }
    (std::make_integer_sequence<int, largest_whole_radix + 1>());
  }
  return kernels;
}

template <class T, int... Radices>
constexpr Kernels kernels_with() {
  using V = Vector<T>;
  Kernels kernels{.precision = sizeof(T) == 4 ? core::Scalar::f32 : core::Scalar::f64,
                  .complex_bytes = complex_bytes<V>,
                  .lanes = lanes<V>,
                  .registers = registers,
                  .radices = {},
                  .odd_radix = odd_pass<V>,
                  .transpose = transpose_rows<V>,
                  .gather = copy_rows<V, true>,
                  .scatter = copy_rows<V, false>,
                  .real_butterflies = real_butterflies<V>,
                  .multiply = multiply<V>,
                  .rotate = rotate<V>,
                  .from_reals = from_reals<T>,
                  .to_reals = to_reals<T>,
                  .from_int16 = from_int16<T>,
                  .window = window_frame<V>,
                  .powers = powers<V>,
                  .add_powers = add_powers<T>};
  ((kernels.radices[Radices] = radix<V, Radices>()), ...);
  return kernels;
}

template <class T>
constexpr Kernels kernels =
    kernels_with<T, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 20, 24, 25, 32>();

}  // namespace

extern const InstructionSet instruction_set{kernels<float>, kernels<double>};

}  // namespace crossfft::simd::CROSSFFT_ISA
