// Transforms of a shaped array along any of its axes, as numpy.fft's. The array may have any
// strides and lie in any kind of memory. Their plans are kept as `fft` keeps its own.
#pragma once

#include <crossfft/arrays.hpp>
#include <crossfft/bins.hpp>
#include <crossfft/options.hpp>

namespace crossfft {

/// NumPy's `s`, `axes` and `norm`.
struct FftnSettings {
  Extents lengths{};  ///< one per transformed axis, to which the input is zero-padded or cropped
  Extents axes{};     ///< negative from the end; empty: all, or the last few for `lengths`
  Norm norm = Norm::backward;
};

namespace detail {

enum class Fftn : std::int64_t { fftn, ifftn, rfftn, irfftn };

struct FftnRecord {
  std::size_t size = 0;
  std::int64_t function = 0;
  ListRecord lengths, axes;
  std::int64_t norm = 0;
};

CROSSFFT_API Extents fftn_shape(const ArrayRecord& in, const FftnRecord& settings);
CROSSFFT_API void fftn_once(const ArrayRecord& in, const FftnRecord& settings,
                            const OptionsRecord& options, void* result);

template <class A>
using RealArray = NdArray<PrecisionOf<TypeOf<A>>>;
template <class A>
using ComplexArray = NdArray<std::complex<PrecisionOf<TypeOf<A>>>>;

template <Fftn Function, class A>
constexpr Fault fault_of_fftn() {
  if (fault_of_typed<A>() != Fault::none) return fault_of_typed<A>();
  if (Function == Fftn::rfftn && !Number<TypeOf<A>>) return Fault::use_fftn_for_complex_elements;
  return Function == Fftn::irfftn && !Complex<TypeOf<A>> ? Fault::pass_complex_bins : Fault::none;
}

template <class A, Fftn Function>
concept ArrayFor = Faultless < fault_of_fftn<Function, A>()
> ;

template <class Result, class A>
Result transform_array(Fftn function, A& array, const FftnSettings& s, const Options& options) {
  const ArrayRecord in = array_record(array);
  const FftnRecord settings{sizeof(FftnRecord), code(function), record(s.lengths), record(s.axes),
                            code(s.norm)};
  Result result(fftn_shape(in, settings));
  fftn_once(in, settings, record(options), result.data());
  return result;
}

template <class T>
NdArray<T> shifted_array(const NdArray<T>& x, bool inverse) {
  NdArray<T> result(x.shape());
  shift(raw(View<const T>(x)), result.data(), sizeof(T), x.shape(), {}, inverse);
  return result;
}

template <class A>
concept OthersArray = NeedsPacking<const A> && !OwnArray<const A>;

}  // namespace detail

/// All the bins of a complex or real array.
template <detail::ArrayFor<detail::Fftn::fftn> A>
detail::ComplexArray<A> fftn(A&& x, const FftnSettings& settings = {},
                             const Options& options = {}) {
  return detail::transform_array<detail::ComplexArray<A>>(detail::Fftn::fftn, x, settings, options);
}

/// Undoes `fftn`.
template <detail::ArrayFor<detail::Fftn::ifftn> A>
detail::ComplexArray<A> ifftn(A&& x, const FftnSettings& settings = {},
                              const Options& options = {}) {
  return detail::transform_array<detail::ComplexArray<A>>(detail::Fftn::ifftn, x, settings,
                                                          options);
}

/// The bins of a real array: n/2 + 1 along the last listed axis.
template <detail::ArrayFor<detail::Fftn::rfftn> A>
detail::ComplexArray<A> rfftn(A&& x, const FftnSettings& settings = {},
                              const Options& options = {}) {
  return detail::transform_array<detail::ComplexArray<A>>(detail::Fftn::rfftn, x, settings,
                                                          options);
}

/// Undoes `rfftn`. Without `lengths`, m bins along the last listed axis give 2 * (m - 1) samples.
template <detail::ArrayFor<detail::Fftn::irfftn> A>
detail::RealArray<A> irfftn(A&& x, const FftnSettings& settings = {}, const Options& options = {}) {
  return detail::transform_array<detail::RealArray<A>>(detail::Fftn::irfftn, x, settings, options);
}

/// A shaped array with frequency zero in the middle of every axis.
template <class T>
NdArray<T> fftshift(const NdArray<T>& x) {
  return detail::shifted_array(x, false);
}
template <detail::OthersArray A>
auto fftshift(const A& x) {
  return fftshift(row_major_copy(x));
}

/// Undoes that.
template <class T>
NdArray<T> ifftshift(const NdArray<T>& x) {
  return detail::shifted_array(x, true);
}
template <detail::OthersArray A>
auto ifftshift(const A& x) {
  return ifftshift(row_major_copy(x));
}

CROSSFFT_ADVISE_ON_FFTN(fftn);
CROSSFFT_ADVISE_ON_FFTN(ifftn);
CROSSFFT_ADVISE_ON_FFTN(rfftn);
CROSSFFT_ADVISE_ON_FFTN(irfftn);

}  // namespace crossfft
