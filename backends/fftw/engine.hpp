#pragma once

#include "core/cpu_engine.hpp"

namespace crossfft::fftw {

core::HostBackend& backend();

}  // namespace crossfft::fftw
