#pragma once

#include <array>

namespace crossfft::fftw3 {

/// Where a transform runs.
enum class Side { fftw, simd, gpu };

/// As the report's keys, in that order.
constexpr std::array side_names{"fftw", "simd", "gpu"};

template <class T>
using BySide = std::array<T, side_names.size()>;

}  // namespace crossfft::fftw3
