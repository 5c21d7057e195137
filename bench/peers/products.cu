#include "bench/peers/products.hpp"

namespace bench {
namespace {

constexpr int block_threads = 256;
constexpr int per_thread = 4;

template <class T>
__global__ void scale_kernel(T* values, std::int64_t count, T scale) {
  const std::int64_t first = std::int64_t{blockIdx.x} * block_threads * per_thread + threadIdx.x;
  T loaded[per_thread];
  for (int i = 0; i < per_thread; ++i) {
    if (first + i * block_threads < count) loaded[i] = values[first + i * block_threads];
  }
  for (int i = 0; i < per_thread; ++i) {
    if (first + i * block_threads < count) values[first + i * block_threads] = loaded[i] * scale;
  }
}

__global__ void multiply_kernel(float2* values, unsigned count, const float2* __restrict__ factors,
                                unsigned length) {
  const unsigned first = blockIdx.x * block_threads * per_thread + threadIdx.x;
  float2 loaded[per_thread];
  for (int i = 0; i < per_thread; ++i) {
    if (first + i * block_threads < count) loaded[i] = values[first + i * block_threads];
  }
  for (int i = 0; i < per_thread; ++i) {
    const unsigned j = first + i * block_threads;
    const float2 z = loaded[i];
    const float2 w = factors[j % length];
    if (j < count) values[j] = {z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x};
  }
}

template <class T>
void launch(T* values, std::int64_t count, T scale) {
  scale_kernel<<<static_cast<unsigned>((count - 1) / (block_threads * per_thread) + 1),
                 block_threads>>>(values, count, scale);
}

}  // namespace

void scale_on_gpu(float* values, std::int64_t count, float scale) { launch(values, count, scale); }
void scale_on_gpu(double* values, std::int64_t count, double scale) {
  launch(values, count, scale);
}

void multiply_on_gpu(void* values, int count, const void* factors, int length) {
  multiply_kernel<<<(count - 1) / (block_threads * per_thread) + 1, block_threads>>>(
      static_cast<float2*>(values), count, static_cast<const float2*>(factors), length);
}

}  // namespace bench
