#pragma once

#include <atomic>

#include "backends/cuda/fused/kernels.hpp"
#include "tests/simulated/queues.hpp"

namespace testing {

/// Runs the very code of the fused kernels, with a thread for each of a block's. That is so slow
/// that the simulated device offers them only when a test asks.
class SimulatedLauncher final : public crossfft::cuda::Launcher {
 public:
  explicit SimulatedLauncher(SimulatedQueues& queues) : queues_(queues) {}

  int prepare(const crossfft::cuda::Launch& launch) override;
  void start(const crossfft::cuda::Launch& launch, const std::byte* in, std::byte* out,
             crossfft::core::QueueId queue) override;

  std::atomic<int> shared_bytes{0};  ///< that a block may have; with none, no kernel fits
  std::atomic<int> launches{0};

 private:
  SimulatedQueues& queues_;
};

}  // namespace testing
