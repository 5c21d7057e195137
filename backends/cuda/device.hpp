#pragma once

#include "backends/cuda/context.hpp"

namespace crossfft::cuda {

std::unique_ptr<core::Device> make_device(Context& context);

}  // namespace crossfft::cuda
