#pragma once

#include <cstdint>

namespace crossfft {

/// One I/Q sample as an ADC delivers it. An input type only.
struct ComplexInt16 {
  std::int16_t re = 0;
  std::int16_t im = 0;
};

/// Names a side of a plan whose real and imaginary parts lie in two arrays, passed as `{re, im}`.
template <class T>
struct Split {};

}  // namespace crossfft
