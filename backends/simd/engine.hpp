#pragma once

#include "core/cpu_engine.hpp"

namespace crossfft::simd {

core::CpuEngine& engine();

}  // namespace crossfft::simd
