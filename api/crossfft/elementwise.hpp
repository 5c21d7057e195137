// Work on each element of a view, in any kind of memory. The GPU does it for device memory, after
// the work on the legacy default stream or else on the given one. For other memory the CPU does it,
// after waiting for any given stream.
#pragma once

#include <crossfft/detail/export.hpp>
#include <crossfft/view.hpp>

namespace crossfft {
namespace detail {

CROSSFFT_API void fill(const Numbers& values, double re, double im, const Stream* stream);
CROSSFFT_API void scale(const Numbers& values, double re, double im, const Stream* stream);
CROSSFFT_API void multiply(const Numbers& values, const Numbers& factors, const Stream* stream);

template <class T>
void fill(View<T> values, T value, const Stream* stream) {
  if constexpr (std::same_as<T, ComplexInt16>) {
    fill(numbers(values), value.re, value.im, stream);
  } else {
    fill(numbers(values), std::real(value), std::imag(value), stream);
  }
}

template <class R, class T>
concept FactorsOf = RangeOf<R, const T> || RangeOf<R, const PrecisionOf<T>>;

}  // namespace detail

/// Sets every element to `value`.
template <detail::Lasting R, detail::WholeSample T = detail::ElementOfRange<R>>
void fill(R&& values, std::type_identity_t<T> value) {
  detail::fill(View<T>(values), value, nullptr);
}
template <detail::Lasting R, detail::WholeSample T = detail::ElementOfRange<R>>
void fill(R&& values, std::type_identity_t<T> value, Stream stream) {
  detail::fill(View<T>(values), value, &stream);
}

/// Multiplies every element by `factor`.
template <detail::Lasting R, detail::FloatingSample T = detail::ElementOfRange<R>>
void multiply(R&& values, std::type_identity_t<T> factor) {
  detail::scale(detail::numbers(values), std::real(factor), std::imag(factor), nullptr);
}
template <detail::Lasting R, detail::FloatingSample T = detail::ElementOfRange<R>>
void multiply(R&& values, std::type_identity_t<T> factor, Stream stream) {
  detail::scale(detail::numbers(values), std::real(factor), std::imag(factor), &stream);
}

/// Multiplies each element by its own factor, which may be real. Fewer factors than values repeat,
/// as over a batch. Factors in another processor's memory are copied first, and the call then
/// waits.
template <detail::Lasting R, detail::FloatingSample T = detail::ElementOfRange<R>,
          detail::FactorsOf<T> F>
void multiply(R&& values, const F& factors) {
  detail::multiply(detail::numbers(values), detail::numbers(factors), nullptr);
}
template <detail::Lasting R, detail::FloatingSample T = detail::ElementOfRange<R>,
          detail::FactorsOf<T> F>
void multiply(R&& values, F&& factors, Stream stream) requires detail::Lasting<F> {
  detail::multiply(detail::numbers(values), detail::numbers(factors), &stream);
}

}  // namespace crossfft
