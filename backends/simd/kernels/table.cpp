// Compiled once for each instruction set, which CROSSFFT_ISA names. Nothing here may call an inline
// function from elsewhere: the linker could give this copy of it to a CPU that cannot run it.
#include "backends/simd/kernels/elementwise.hpp"
#include "backends/simd/kernels/transposition.hpp"

namespace crossfft::simd::CROSSFFT_ISA {
namespace {

template <class V, int R>
constexpr Kernels::Radix radix() {
  Kernels::Radix kernels;
  // Much beyond the registers, spills cost more than another pass.
  if constexpr (R <= registers) {
    kernels = {fixed_pass<V, R, false>, fixed_pass<V, R, true>};
    if constexpr (R >= 4 && R % 2 == 0) kernels.transposing = transposing_pass<V, R>;
  }
  return kernels;
}

template <class V, int Bits>
constexpr Pass::Kernel whole_rows_of() {
  constexpr int first = 1 << Bits / 2;
  constexpr int length = 1 << Bits;
  if constexpr (Bits >= 2 && first >= lanes<V> && length <= 32 * lanes<V>) {
    return whole_rows<V, first, length / first>;
  }
  return nullptr;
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
                  .whole_rows = {},
                  .transpose = transpose_rows<V>,
                  .gather = copy_rows<V, true>,
                  .scatter = copy_rows<V, false>,
                  .real_butterflies = real_butterflies<V>,
                  .multiply = multiply<V>,
                  .rotate = rotate<V>,
                  .from_reals = from_reals<T>,
                  .to_reals = to_reals<T>,
                  .from_int16 = from_int16<T>};
  ((kernels.radices[Radices] = radix<V, Radices>()), ...);
  [&]<int... Bits>(std::integer_sequence<int, Bits...>) {
    kernels.whole_rows = {whole_rows_of<V, Bits>()...};
  }(std::make_integer_sequence<int, kernels.whole_rows.size()>());
  return kernels;
}

template <class T>
constexpr Kernels kernels = kernels_with<T, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 18, 20, 24, 32>();

}  // namespace

extern const InstructionSet instruction_set{kernels<float>, kernels<double>};

}  // namespace crossfft::simd::CROSSFFT_ISA
