#include "backends/cuda/context.hpp"

#include <cstdlib>

#include "backends/cuda/kernels.hpp"
#include "backends/cuda/status.hpp"
#include "core/system/failure.hpp"

namespace crossfft::cuda {
namespace {

std::atomic<bool> exiting{false};

}  // namespace

void Context::watch_exit() {
  std::atexit([] { exiting = true; });
}

bool Context::is_alive() const { return generation_ == core::fork_generation() && !exiting; }

Context::ThreadState Context::enter() {
  if (generation_ != core::fork_generation()) {
    core::fail(
        Errc::no_device,
        "a forked child cannot use its parent's GPU; make a new plan, which will run on the CPU");
  }
  if (exiting) core::fail(Errc::no_device, "the process is ending, and CUDA with it");
  if (!started()) start();
  return bind();
}

void Context::start() {
  CUcontext before = nullptr;
  CUcontext own = nullptr;
  libraries_.get_context(&before);
  auto mode = CU_STREAM_CAPTURE_MODE_RELAXED;
  libraries_.exchange_capture_mode(&mode);
  cudaError_t status = cudaSetDevice(index_);
  if (status == cudaSuccess) status = find_kernels();
  libraries_.get_context(&own);
  libraries_.exchange_capture_mode(&mode);
  libraries_.set_context(before);
  if (status != cudaSuccess) {
    cudaGetLastError();
    core::fail(status == cudaErrorMemoryAllocation ? Errc::out_of_memory : Errc::no_device, "GPU ",
               index_, " does not start: ", cudaGetErrorString(status));
  }
  watch_exit();
  context_ = own;
}

// Swapping contexts, unlike cudaSetDevice, also restores a thread that had none. Relaxed mode keeps
// our allocations and waits from breaking a graph that the host program is capturing.
Context::ThreadState Context::bind() const noexcept {
  CUcontext before = nullptr;
  libraries_.get_context(&before);
  if (before != context_) libraries_.set_context(context_);
  // To CUDA's runtime no context means GPU 0, but cuFFT fails without one, so that one may stay.
  if (before == nullptr && index_ == 0) before = context_;
  auto mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  return {before, mode};
}

void Context::leave(ThreadState before) const noexcept {
  auto mode = static_cast<cudaStreamCaptureMode>(before.capture_mode);
  if (mode != cudaStreamCaptureModeRelaxed) cudaThreadExchangeStreamCaptureMode(&mode);
  if (before.context != context_) libraries_.set_context(static_cast<CUcontext>(before.context));
}

}  // namespace crossfft::cuda
