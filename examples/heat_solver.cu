#include "examples/heat_solver.hpp"

namespace {

constexpr int block_threads = 256;

__global__ void diffuse_kernel(float2* bins, int n, float time) {
  const int index = blockIdx.x * block_threads + threadIdx.x;
  const int row = index / (n / 2 + 1);
  if (row >= n) return;
  const int kx = index % (n / 2 + 1);
  const int ky = min(row, n - row);
  const float damping = expf(-time * (kx * kx + ky * ky));
  bins[index] = {bins[index].x * damping, bins[index].y * damping};
}

__global__ void cool_kernel(float* field, int count, float factor) {
  const int index = blockIdx.x * block_threads + threadIdx.x;
  if (index < count) field[index] *= factor;
}

}  // namespace

void diffuse(std::complex<float>* bins, int n, float time, cudaStream_t stream) {
  diffuse_kernel<<<n*(n / 2 + 1) / block_threads + 1, block_threads, 0, stream>>>(
      reinterpret_cast<float2*>(bins), n, time);
}

void cool(float* field, int count, float factor, cudaStream_t stream) {
  cool_kernel<<<count / block_threads + 1, block_threads, 0, stream>>>(field, count, factor);
}
