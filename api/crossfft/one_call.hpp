// Transforms of one host signal, with NumPy's scaling. Their plans are kept in a bounded cache.
#pragma once

#include <complex>
#include <crossfft/detail/array_faults.hpp>
#include <crossfft/detail/element.hpp>
#include <crossfft/detail/export.hpp>
#include <crossfft/transform.hpp>
#include <crossfft/view.hpp>
#include <cstddef>
#include <vector>

namespace crossfft {
namespace detail {

/// Refuses a length that cannot be planned before the result is allocated.
CROSSFFT_API std::size_t checked_length(std::int64_t length);
CROSSFFT_API void transform_once(Element in_element, Element out_element, Direction direction,
                                 std::size_t length, const RawView& in, void* out);

template <class R>
using SampleOf = std::remove_const_t<ElementOfRange<R>>;

template <class R>
concept Signal = Contiguous<R> && Sample<SampleOf<R>>;

template <class R>
concept RealSignal = Signal<R> && Number<SampleOf<R>>;

template <class R>
concept ComplexSignal = Signal<R> && Complex<SampleOf<R>>;

template <Signal R>
using ComplexOf = std::complex<PrecisionOf<SampleOf<R>>>;

template <Signal R>
View<const SampleOf<R>> signal_of(const R& x) {
  if constexpr (OwnArray<const R>) check_one_axis(array_record(x));
  return x;
}

template <class Out, class In>
std::vector<Out> transform_once(View<const In> in, Direction direction, std::size_t length,
                                std::size_t results) {
  std::vector<Out> out(results);
  transform_once(element_of<In>, element_of<Out>, direction, length, raw(in), out.data());
  return out;
}

template <Signal R>
std::vector<ComplexOf<R>> transform_complex(const R& x, Direction direction) {
  const auto in = signal_of(x);
  if constexpr (RealSignal<R>) {
    return transform_complex(std::vector<ComplexOf<R>>(in.begin(), in.end()), direction);
  } else {
    return transform_once<ComplexOf<R>>(in, direction, in.size(), in.size());
  }
}

}  // namespace detail

/// All n bins of a complex or real signal.
template <detail::Signal R>
std::vector<detail::ComplexOf<R>> fft(const R& x) {
  return detail::transform_complex(x, Direction::forward);
}

/// Undoes `fft`.
template <detail::Signal R>
std::vector<detail::ComplexOf<R>> ifft(const R& x) {
  return detail::transform_complex(x, Direction::inverse);
}

/// The n/2 + 1 bins of a real signal.
template <detail::RealSignal R>
std::vector<detail::ComplexOf<R>> rfft(const R& x) {
  const auto in = detail::signal_of(x);
  return detail::transform_once<detail::ComplexOf<R>>(in, Direction::forward, in.size(),
                                                      in.size() / 2 + 1);
}

/// The real signal of `n` samples. Bins past n/2 are ignored, and missing ones are zero.
template <detail::ComplexSignal R, class T = detail::PrecisionOf<detail::SampleOf<R>>>
std::vector<T> irfft(const R& x, Count n) {
  const std::size_t length = detail::checked_length(n);
  return detail::transform_once<T>(detail::signal_of(x), Direction::inverse, length, length);
}

/// Releases the cached plans, and the CPU and GPU memory they hold.
CROSSFFT_API void clear_plan_cache();

CROSSFFT_ADVISE_ON_SIGNALS(fft(detail::Anything));
CROSSFFT_ADVISE_ON_SIGNALS(ifft(detail::Anything));
CROSSFFT_ADVISE_ON_SIGNALS(rfft(detail::Anything));
CROSSFFT_ADVISE_ON_SIGNALS(irfft(detail::Anything, Count));

}  // namespace crossfft
