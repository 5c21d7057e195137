// Medians by radix selection. A block takes a row, and settles a byte of its median in each pass.
#include <algorithm>
#include <bit>

#include "backends/cuda/kernels.hpp"

namespace crossfft::cuda {
namespace {

using core::Index;
using Key = unsigned long long;

constexpr int digit_bits = 8;
constexpr int digits = 1 << digit_bits;
constexpr int most_threads = 512;
constexpr Key sign_bit = Key{1} << 63;

/// Keys have the order of the numbers.
__device__ Key key_of(double value) {
  const auto bits = static_cast<Key>(__double_as_longlong(value));
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

__device__ double value_of(Key key) {
  return __longlong_as_double(
      static_cast<long long>((key & sign_bit) != 0 ? key ^ sign_bit : ~key));
}

__global__ void __launch_bounds__(most_threads)
    medians_kernel(const double* __restrict__ row, double* __restrict__ medians, Index length) {
  __shared__ unsigned counts[digits];
  __shared__ Key upper, lower;  // of the two middle values
  __shared__ Index rank;        // of `upper`, among the keys that begin as it does
  row += blockIdx.x * length;
  if (threadIdx.x == 0) {
    upper = lower = 0;
    rank = length / 2;
  }
  for (int shift = 64 - digit_bits; shift >= 0; shift -= digit_bits) {
    for (unsigned i = threadIdx.x; i < digits; i += blockDim.x) counts[i] = 0;
    __syncthreads();
    const Key settled = upper >> shift;
    for (Index i = threadIdx.x; i < length; i += blockDim.x) {
      const Key digit = (key_of(row[i]) >> shift) - settled;
      if (digit < digits) atomicAdd(&counts[digit], 1U);
    }
    __syncthreads();
    if (threadIdx.x == 0) {
      Key digit = 0;
      Index left = rank;
      for (; left >= counts[digit]; ++digit) left -= counts[digit];
      rank = left;
      upper |= digit << shift;
    }
    __syncthreads();
  }

  Key below = 0;
  bool has_nan = false;
  for (Index i = threadIdx.x; i < length; i += blockDim.x) {
    const Key key = key_of(row[i]);
    if (key < upper) below = max(below, key);
    has_nan = has_nan || isnan(row[i]);
  }
  atomicMax(&lower, below);
  has_nan = __syncthreads_or(has_nan) != 0;
  if (threadIdx.x != 0) return;
  const bool is_one_value = length % 2 == 1 || rank > 0;
  const double median = is_one_value ? value_of(upper) : value_of(lower) / 2 + value_of(upper) / 2;
  medians[blockIdx.x] = has_nan ? nan("") : median;
}

}  // namespace

cudaError_t launch_medians(const core::Medians& kernel, core::Data from, core::Data to,
                           cudaStream_t stream) {
  constexpr Index per_thread = 16;
  const auto wanted =
      static_cast<unsigned>(std::clamp<Index>(kernel.length / per_thread, 32, most_threads));
  medians_kernel<<<static_cast<unsigned>(kernel.rows), std::bit_ceil(wanted), 0, stream>>>(
      reinterpret_cast<const double*>(from.re), reinterpret_cast<double*>(to.re), kernel.length);
  return cudaGetLastError();
}

}  // namespace crossfft::cuda
