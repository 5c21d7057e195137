#pragma once

#include "core/backend.hpp"

namespace crossfft::fftw {

core::HostBackend& backend();

}  // namespace crossfft::fftw
