#pragma once

#include <crossfft/extents.hpp>

namespace crossfft {

/// The arrays of a spectral plan. Strides count elements, one per axis; empty means packed.
struct Samples {
  Extents shape{};       ///< the signal's, after any batch axes such as channels
  Extents in_strides{};  ///< {1, channels} reads interleaved channels
  Extents out_strides{};
};

}  // namespace crossfft
