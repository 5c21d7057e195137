#pragma once

#include "core/cpu_engine.hpp"

namespace crossfft::fftw {

/// Null in a build without FFTW.
core::CpuEngine* engine();

}  // namespace crossfft::fftw
