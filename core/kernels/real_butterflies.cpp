#include "core/kernels/real_butterflies.hpp"

#include <cmath>
#include <cstring>
#include <numbers>

namespace crossfft::core {
namespace {

// Compilers do not vectorise a loop that walks complex numbers backwards.
using OneFloat [[gnu::vector_size(8)]] = float;
using TwoFloats [[gnu::vector_size(16)]] = float;
using OneDouble [[gnu::vector_size(16)]] = double;

TwoFloats reversed(TwoFloats z) { return TwoFloats{z[2], z[3], z[0], z[1]}; }
TwoFloats parts_swapped(TwoFloats z) { return TwoFloats{z[1], z[0], z[3], z[2]}; }
TwoFloats conjugate(TwoFloats z) { return z * TwoFloats{1, -1, 1, -1}; }

template <class One>
One reversed(One z) {
  return z;
}
template <class One>
One parts_swapped(One z) {
  return One{z[1], z[0]};
}
template <class One>
One conjugate(One z) {
  return z * One{1, -1};
}

template <class V, class T>
V load(const T* from) {
  V value;
  std::memcpy(&value, from, sizeof(V));
  return value;
}

/// The bins that start `at` numbers in, and their mirror images.
template <class V, class T>
void butterfly(const T* from, T* to, Index at, Index last, T scale, const T* cosines,
               const T* sines) {
  const Index opposite = last - at - (Index{sizeof(V) / sizeof(T)} - 2);
  const V z = load<V>(from + at);
  const V mirror = conjugate(reversed(load<V>(from + opposite)));
  const V even = (z + mirror) * scale;
  const V difference = z - mirror;
  const V odd =
      difference * load<V>(cosines + at) + parts_swapped(difference) * load<V>(sines + at);
  const V own = even + odd;
  const V other = reversed(conjugate(even - odd));
  std::memcpy(to + opposite, &other, sizeof(V));
  std::memcpy(to + at, &own, sizeof(V));
}

}  // namespace

template <class T>
RealButterflies<T>::RealButterflies(Index length, bool inverse)
    : half_(length / 2), inverse_(inverse) {
  // The twiddle is -i/2 * exp(-i * angle), or for an inverse twice its conjugate.
  for (Index bin = 0; bin <= half_ / 2; ++bin) {
    const double angle = std::numbers::pi * static_cast<double>(bin) / static_cast<double>(half_);
    const auto re = static_cast<T>(std::sin(angle) * (inverse ? -1 : -0.5));
    const auto im = static_cast<T>(std::cos(angle) * (inverse ? 1 : -0.5));
    cosines_.insert(cosines_.end(), {re, re});
    sines_.insert(sines_.end(), {-im, im});
  }
}

template <class T>
void RealButterflies<T>::run(std::byte* from, std::byte* to) const {
  constexpr bool is_single = std::is_same_v<T, float>;
  using Wide = std::conditional_t<is_single, TwoFloats, OneDouble>;
  using One = std::conditional_t<is_single, OneFloat, OneDouble>;
  constexpr Index step = sizeof(Wide) / sizeof(T);
  const Index last = 2 * half_;
  const T scale = inverse_ ? 1 : T{0.5};
  const T* const cosines = cosines_.data();
  const T* const sines = sines_.data();
  T* const source = reinterpret_cast<T*>(from);
  T* const target = reinterpret_cast<T*>(to);
  if (inverse_) {
    source[1] = source[last + 1] = 0;  // DC and Nyquist are real
  } else {
    std::memcpy(source + last, source, 2 * sizeof(T));  // the transform is periodic
  }
  Index at = 0;
  for (; 2 * (at + step) <= last; at += step) {
    butterfly<Wide>(source, target, at, last, scale, cosines, sines);
  }
  for (; 2 * at <= last; at += 2) butterfly<One>(source, target, at, last, scale, cosines, sines);
}

template class RealButterflies<float>;
template class RealButterflies<double>;

}  // namespace crossfft::core
