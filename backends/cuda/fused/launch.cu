// Runs the bodies of bodies.hpp.
#include "backends/cuda/fused/bodies.hpp"
#include "backends/cuda/kernels.hpp"

namespace crossfft::cuda {
namespace {

struct Block {
  CROSSFFT_DEVICE static int index() { return static_cast<int>(blockIdx.x); }
  CROSSFFT_DEVICE static int thread() { return static_cast<int>(threadIdx.x); }
  CROSSFFT_DEVICE static int threads() { return static_cast<int>(blockDim.x); }
  CROSSFFT_DEVICE static void sync() { __syncthreads(); }
  CROSSFFT_DEVICE static void sync_warp() { __syncwarp(); }
  CROSSFFT_DEVICE static float swap_lanes(float own, int distance) {
    return __shfl_xor_sync(~0U, own, distance);
  }
  CROSSFFT_DEVICE static void* shared() {
    extern __shared__ double2 memory[];
    return memory;
  }
};

/// Before CUDA 12.4, a kernel's registers are bounded only through the threads that must fit.
constexpr int threads_with(int registers) { return 65536 / registers / 128 * 128; }

template <class Body, class Kernel>
__global__ void __launch_bounds__(threads_with(Body::registers), 1)
    fused_kernel(const CROSSFFT_GRID_CONSTANT Kernel kernel, const std::byte* in, std::byte* out) {
  Body::template run<Block>(kernel, in, out);
}

}  // namespace

FusedEntry entry_of(const Launch& launch) {
  FusedEntry entry{};
  with_body(launch, [&]<class Body, class Kernel>(Body, const Kernel& kernel) {
    entry = {reinterpret_cast<const void*>(fused_kernel<Body, Kernel>), &kernel};
  });
  return entry;
}

}  // namespace crossfft::cuda
