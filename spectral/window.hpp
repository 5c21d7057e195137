#pragma once

#include <crossfft/spectral.hpp>
#include <vector>

#include "core/element.hpp"

namespace crossfft::spectral {

/// The periodic window, as `scipy.signal.get_window` gives it.
std::vector<double> window_values(Window window, core::Index length);

}  // namespace crossfft::spectral
