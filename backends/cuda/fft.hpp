#pragma once

#include "backends/cuda/context.hpp"

namespace crossfft::cuda {

/// See `Device::plan_fft`.
core::Planned<core::Step> plan_fft(const Context& context, const core::Problem& problem);

}  // namespace crossfft::cuda
