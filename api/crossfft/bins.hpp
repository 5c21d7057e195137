// Lengths, frequencies and the order of bins.
#pragma once

#include <algorithm>
#include <complex>
#include <crossfft/detail/element.hpp>
#include <crossfft/detail/export.hpp>
#include <crossfft/extents.hpp>
#include <crossfft/view.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace crossfft {
namespace detail {

CROSSFFT_API void shift(const RawView& from, void* to, std::size_t element_bytes,
                        const Extents& shape, const Extents& axes, bool inverse);
CROSSFFT_API void shift(const Numbers& from, const Numbers& to, const Extents& shape,
                        const Extents& axes, bool inverse, const Stream* stream);
CROSSFFT_API std::size_t checked_full_length(std::size_t bins, std::int64_t n);

template <Contiguous R, Bytewise T = std::remove_const_t<ElementOfRange<R>>>
std::vector<T> shifted(const R& x, const Extents& shape, const Extents& axes, bool inverse) {
  const View<const T> from(x);
  std::vector<T> to(from.size());
  shift(raw(from), to.data(), sizeof(T), shape, axes, inverse);
  return to;
}

}  // namespace detail

/// The least length from `n` up with no prime factor above 7: fast on both backends.
CROSSFFT_API std::int64_t next_fast_length(Count n);

/// The frequency of each bin, for samples `spacing` apart.
CROSSFFT_API std::vector<double> fftfreq(Count n, double spacing = 1.0);
CROSSFFT_API std::vector<double> rfftfreq(Count n, double spacing = 1.0);  ///< Those of `rfft`.

/// A packed array as a vector, with frequency zero in the middle of `axes` (empty: all).
template <detail::Contiguous R>
auto fftshift(const R& x, const Extents& shape, const Extents& axes = {}) {
  return detail::shifted(x, shape, axes, false);
}
template <detail::Contiguous R>
auto fftshift(const R& x) {
  return fftshift(x, {std::ranges::size(x)});
}

/// The same into `to`, which may be `from`. Either may lie in any kind of memory: the GPU writes
/// device memory, and the CPU any other.
template <detail::Lasting To, detail::FloatingSample T = detail::ElementOfRange<To>,
          detail::RangeOf<const T> From>
void fftshift(const From& from, To&& to, const Extents& shape, const Extents& axes = {}) {
  detail::shift(detail::numbers(from), detail::numbers(to), shape, axes, false, nullptr);
}
/// The same, ordered on `stream`. It waits unless both are separate arrays in device memory.
template <detail::Lasting To, detail::FloatingSample T = detail::ElementOfRange<To>,
          detail::LastingRangeOf<const T> From>
void fftshift(From&& from, To&& to, const Extents& shape, const Extents& axes, Stream stream) {
  detail::shift(detail::numbers(from), detail::numbers(to), shape, axes, false, &stream);
}

/// Undoes `fftshift`.
template <detail::Contiguous R>
auto ifftshift(const R& x, const Extents& shape, const Extents& axes = {}) {
  return detail::shifted(x, shape, axes, true);
}
template <detail::Contiguous R>
auto ifftshift(const R& x) {
  return ifftshift(x, {std::ranges::size(x)});
}
template <detail::Lasting To, detail::FloatingSample T = detail::ElementOfRange<To>,
          detail::RangeOf<const T> From>
void ifftshift(const From& from, To&& to, const Extents& shape, const Extents& axes = {}) {
  detail::shift(detail::numbers(from), detail::numbers(to), shape, axes, true, nullptr);
}
template <detail::Lasting To, detail::FloatingSample T = detail::ElementOfRange<To>,
          detail::LastingRangeOf<const T> From>
void ifftshift(From&& from, To&& to, const Extents& shape, const Extents& axes, Stream stream) {
  detail::shift(detail::numbers(from), detail::numbers(to), shape, axes, true, &stream);
}

/// All `n` bins of a real signal, from the n/2 + 1 that a real transform gives.
template <detail::Contiguous R, detail::Complex Z = std::remove_const_t<detail::ElementOfRange<R>>>
std::vector<Z> full_spectrum(const R& half, Count n) {
  const View<const Z> bins(half);
  const std::size_t length = detail::checked_full_length(bins.size(), n);
  std::vector<Z> full(length);
  for (std::size_t k = 0; k < length; ++k) {
    full[k] = k < bins.size() ? bins[k] : std::conj(bins[length - k]);
  }
  return full;
}

}  // namespace crossfft
