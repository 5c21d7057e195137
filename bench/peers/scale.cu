#include "bench/peers/scale.hpp"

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

}  // namespace bench
