// Wraps the backends, real or simulated, to count what they hold and to fail on demand.
#pragma once

#include <atomic>

#include "core/device.hpp"

namespace testing {

struct Instruments {
  using Counter = std::atomic<std::int64_t>;

  /// Device memory, queues, events and FFT plans that exist, and how many were ever made.
  Counter held{0};
  Counter made{0};
  Counter device_bytes{0};
  Counter pinned_bytes{0};
  /// Scaled transforms and fusers that a device has given.
  Counter fused{0};

  /// The call that many from now fails; 0: none.
  Counter calls_until_failure{0};
  std::atomic<bool> host_fft_fails{false};
  /// Device allocations fail past this many bytes; 0: none does.
  Counter device_capacity{0};
};

Instruments& instruments();

/// Makes the library use those GPUs, and its CPU engines, through the instruments.
void instrument_backends(crossfft::core::Platform& gpus);

}  // namespace testing
