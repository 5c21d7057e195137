#pragma once

#include <cuda_runtime_api.h>

#include <atomic>

#include "backends/cuda/libraries.hpp"
#include "core/device.hpp"
#include "core/system/fork.hpp"

namespace crossfft::cuda {

/// A GPU's primary context, which the host program shares, and whether it can still be called.
class Context {
 public:
  using ThreadState = core::Device::ThreadState;

  Context(const Libraries& libraries, int index) : libraries_(libraries), index_(index) {}

  const Libraries& libraries() const { return libraries_; }
  int index() const { return index_; }
  bool started() const { return context_ != nullptr; }

  ThreadState enter();
  void leave(ThreadState before) const noexcept;

  /// Calls `destroy` inside the context. In a forked child, or once the process is ending, the
  /// handle is left to the operating system.
  template <class Destroy>
  void release(Destroy destroy) const noexcept {
    if (!is_alive()) return;
    const ThreadState before = bind();
    destroy();
    cudaGetLastError();
    leave(before);
  }

  /// NVIDIA's libraries register their clean-ups as they start. Called after each such start, this
  /// makes sure that no handle is released once those have run.
  static void watch_exit();

 private:
  void start();
  bool is_alive() const;
  ThreadState bind() const noexcept;

  const Libraries& libraries_;
  int index_;
  std::uint32_t generation_ = core::fork_generation();
  std::atomic<CUcontext> context_{nullptr};
};

std::unique_ptr<core::Device> make_device(Context& context);

/// See `Device::plan_fft`.
core::Planned<core::Step> plan_fft(const Context& context, const core::Problem& problem);

}  // namespace crossfft::cuda
