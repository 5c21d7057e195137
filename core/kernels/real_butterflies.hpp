// The last stage of a real transform that runs as a complex one of half its length.
#pragma once

#include <vector>

#include "core/problem/element.hpp"

namespace crossfft::core {

/// Turns the transform of a signal whose samples were taken in pairs as complex numbers into the
/// signal's own bins, or for an inverse the other way round.
template <class T>
class RealButterflies {
 public:
  RealButterflies(Index length, bool inverse);

  /// Both arrays have room for length / 2 + 1 bins, and `from` is overwritten.
  void run(std::byte* from, std::byte* to) const;

 private:
  Index half_;
  bool inverse_;
  std::vector<T> cosines_,
      sines_;  // of each bin's twiddle, laid out for multiplying (re, im) and (im, re)
};

extern template class RealButterflies<float>;
extern template class RealButterflies<double>;

}  // namespace crossfft::core
