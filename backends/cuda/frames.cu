// Cuts frames. A block makes one: it finds the trend, and then reads the samples again from cache.
#include <algorithm>
#include <bit>

#include "backends/cuda/kernels.hpp"

namespace crossfft::cuda {
namespace {

using core::Frames;
using core::Index;

constexpr int warp = 32;
constexpr int most_threads = 1024;
constexpr int per_thread = 16;

/// The sum over the block's threads that hold the same part of a sample as this one.
__device__ double sum_of_part(double own, int width) {
  __shared__ double of_warps[most_threads / warp][2];
  for (int distance = warp / 2; distance >= width; distance /= 2) {
    own += __shfl_xor_sync(~0U, own, distance);
  }
  if (threadIdx.x % warp < width) of_warps[threadIdx.x / warp][threadIdx.x % warp] = own;
  __syncthreads();
  double sum = 0;
  for (unsigned i = 0; i < blockDim.x / warp; ++i) sum += of_warps[i][threadIdx.x & (width - 1)];
  return sum;
}

template <class S, class T>
__global__ void __launch_bounds__(most_threads)
    frames_kernel(const S* __restrict__ samples, const T* __restrict__ window,
                  T* __restrict__ frame, const CROSSFFT_GRID_CONSTANT Frames k) {
  // cuFFT works from first to last, so going backwards leaves its first frames in the cache.
  const unsigned number = gridDim.x - 1 - blockIdx.x;
  const unsigned channel = number / static_cast<unsigned>(k.frames);
  samples += channel * k.channel_stride + (number - channel * k.frames) * k.hop;
  frame += number * k.pitch;

  constexpr int few = 8;  // loads in flight
  const auto in_groups = [&](Index end, auto use) {
    for (Index first = threadIdx.x; first < end; first += few * blockDim.x) {
      T values[few];
#pragma unroll
      for (int i = 0; i < few; ++i) {
        const Index j = first + i * blockDim.x;
        values[i] = j < k.length ? static_cast<T>(samples[j]) : T{0};
      }
#pragma unroll
      for (int i = 0; i < few; ++i) use(first + i * blockDim.x, values[i]);
    }
  };

  double mean = 0;
  if (k.detrends) {
    in_groups(k.length, [&](Index /*j*/, T x) { mean += x; });
    mean = sum_of_part(mean, k.width) / static_cast<double>(k.length >> (k.width - 1));
  }
  if (k.removes_slope) {
    const auto count = static_cast<double>(k.length >> (k.width - 1));
    const auto time = [&](Index j) {
      return static_cast<double>(j >> (k.width - 1)) - (count - 1) / 2;
    };
    double moment = 0;
    in_groups(k.length, [&](Index j, T x) { moment += j < k.length ? (x - mean) * time(j) : 0; });
    __syncthreads();  // the first sum has been read
    const double slope = core::slope_of(sum_of_part(moment, k.width), count);
    return in_groups(k.padded_length, [&](Index j, T x) {
      if (j >= k.padded_length) return;
      frame[j] = j < k.length ? static_cast<T>(x - mean - slope * time(j)) * window[j] : T{0};
    });
  }
  // A mean in two terms leaves no trace of an offset that dwarfs the signal.
  const auto coarse = static_cast<T>(mean);
  const auto fine = static_cast<T>(mean - coarse);
  in_groups(k.padded_length, [&](Index j, T x) {
    if (j < k.padded_length) frame[j] = j < k.length ? (x - coarse - fine) * window[j] : T{0};
  });
}

template <class S, class T>
void launch(const Frames& k, core::Data from, core::Data to, cudaStream_t stream) {
  const auto wanted =
      static_cast<unsigned>(std::clamp<Index>(k.padded_length / per_thread, warp, most_threads));
  frames_kernel<<<static_cast<unsigned>(k.channels * k.frames), std::bit_ceil(wanted), 0, stream>>>(
      reinterpret_cast<const S*>(from.re), reinterpret_cast<const T*>(k.window),
      reinterpret_cast<T*>(to.re), k);
}

}  // namespace

cudaError_t launch_frames(const Frames& kernel, core::Data from, core::Data to,
                          cudaStream_t stream) {
  switch (kernel.from) {
    case core::Scalar::f32: launch<float, float>(kernel, from, to, stream); break;
    case core::Scalar::f64: launch<double, double>(kernel, from, to, stream); break;
    case core::Scalar::i16: launch<std::int16_t, float>(kernel, from, to, stream); break;
  }
  return cudaGetLastError();
}

}  // namespace crossfft::cuda
