#pragma once

#include "tests/simulated/launcher.hpp"

namespace testing {

/// Two GPUs made of host memory, which lets every route run without one. It is no evidence about
/// a real GPU.
class SimulatedPlatform : public crossfft::core::Platform {
 public:
  virtual SimulatedQueues& queues() = 0;
  virtual SimulatedLauncher& launcher() = 0;
};

SimulatedPlatform& simulated_platform();

/// Another, on which nothing has started.
std::unique_ptr<SimulatedPlatform> make_simulated_platform();

}  // namespace testing
