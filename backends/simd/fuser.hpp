#pragma once

#include "core/fusion.hpp"

namespace crossfft::simd {

/// Its steps take a few rows at a time through all their stages, within the first-level cache.
std::unique_ptr<core::Fuser> make_fuser(core::Scalar precision, int threads);

}  // namespace crossfft::simd
