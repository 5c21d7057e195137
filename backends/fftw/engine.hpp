#pragma once

#include "core/cpu_engine.hpp"

namespace crossfft::fftw {

core::CpuEngine& engine();

}  // namespace crossfft::fftw
