// Forward transforms of 2 to 16 points in one thread's registers.
#pragma once

#include "core/kernels/row_kernels.hpp"

// The tests compile the fused kernels for the CPU too.
#if defined(__CUDACC__)
#define CROSSFFT_DEVICE __device__ __forceinline__
#define CROSSFFT_UNROLL _Pragma("unroll")
#else
#define CROSSFFT_DEVICE
#define CROSSFFT_UNROLL
#endif

namespace crossfft::cuda {

using core::Index;
using core::Pair;

template <class T>
constexpr Pair<T> conj(Pair<T> z) {
  return {z.re, -z.im};
}

/// cos(2 pi k / 32), for k from 0 to 32.
constexpr double cosine_of_32nds(int k) {
  constexpr std::array quadrant{1.0,
                                0.98078528040323044913,
                                0.92387953251128675613,
                                0.83146961230254523708,
                                0.70710678118654752440,
                                0.55557023301960222474,
                                0.38268343236508977173,
                                0.19509032201612826785,
                                0.0};
  if (k > 16) k = 32 - k;
  return k > 8 ? -quadrant[16 - k] : quadrant[k];
}

/// z * exp(-2 pi i k / 32), for a k that is known once loops are unrolled.
template <class T>
CROSSFFT_DEVICE Pair<T> turned(Pair<T> z, int k) {
  if (k == 0) return z;
  if (k == 8) return {z.im, -z.re};
  return z * Pair<T>{static_cast<T>(cosine_of_32nds(k)), static_cast<T>(cosine_of_32nds(k + 8))};
}

/// In place and in natural order, on points that lie `Stride` apart.
template <int Radix, int Stride, class T>
CROSSFFT_DEVICE void butterfly(Pair<T>* v) {
  if constexpr (Radix == 2) {
    const Pair<T> sum = v[0] + v[Stride];
    v[Stride] = v[0] - v[Stride];
    v[0] = sum;
  } else {
    constexpr int outer = Radix == 16 ? 4 : 2;
    constexpr int inner = Radix / outer;
    std::array<Pair<T>, Radix> between;
    CROSSFFT_UNROLL for (int j = 0; j < outer; ++j) {
      butterfly<inner, outer * Stride>(v + j * Stride);
      CROSSFFT_UNROLL for (int k = 0; k < inner; ++k) {
        between[k + inner * j] = turned(v[(j + outer * k) * Stride], j * k * 32 / Radix);
      }
    }
    CROSSFFT_UNROLL for (int k = 0; k < inner; ++k) butterfly<outer, inner>(&between[k]);
    CROSSFFT_UNROLL for (int k = 0; k < Radix; ++k) v[k * Stride] = between[k];
  }
}

}  // namespace crossfft::cuda
