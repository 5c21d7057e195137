#pragma once

#include "tests/simulated/queues.hpp"

namespace testing {

/// A transform with cuFFT's restrictions and bad habits: it needs a work area and aligned
/// pointers, mixes the rows of some odd real lengths, and its real inverse destroys its input and
/// gives nonsense unless that is Hermitian.
crossfft::core::Planned<crossfft::core::Step> plan_simulated_fft(
    SimulatedQueues& queues, const crossfft::core::Problem& problem);

}  // namespace testing
