#pragma once

#include <complex>
#include <concepts>
#include <crossfft/elements.hpp>
#include <cstdint>

namespace crossfft::detail {

enum class Scalar : std::int32_t { f32, f64, i16 };
enum class Parts : std::int32_t { real, interleaved, split };

/// An element type, as a value that crosses into the library.
struct Element {
  Scalar scalar = Scalar::f32;
  Parts parts = Parts::real;

  friend constexpr bool operator==(Element, Element) = default;
};

template <class T>
concept Real = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept Number = Real<T> || std::same_as<T, std::int16_t>;

template <Number T, Parts P>
struct TraitsOf {
  static constexpr Element element{
      std::same_as<T, float> ? Scalar::f32 : (Real<T> ? Scalar::f64 : Scalar::i16), P};
  using Part = T;
  using Precision = std::conditional_t<Real<T>, T, float>;
};

template <class T>
struct Traits {};
template <Number T>
struct Traits<T> : TraitsOf<T, Parts::real> {};
template <Real T>
struct Traits<std::complex<T>> : TraitsOf<T, Parts::interleaved> {};
template <>
struct Traits<ComplexInt16> : TraitsOf<std::int16_t, Parts::interleaved> {};
template <Number T>
struct Traits<Split<T>> : TraitsOf<T, Parts::split> {};

template <class T>
concept Sample = requires {
  Traits<T>::element;
};

template <Sample T>
inline constexpr Element element_of = Traits<T>::element;

template <Sample T>
using PrecisionOf = typename Traits<T>::Precision;

template <class In, class Out>
inline constexpr bool shares_precision =
    std::is_same_v<PrecisionOf<In>, typename Traits<Out>::Part>;

/// Both sides have one precision, and int16 is only ever transformed to complex float.
template <class In, class Out>
concept Transformable = Sample<In> && Sample<Out> && shares_precision<In, Out> &&
    (element_of<In>.scalar != Scalar::i16 || element_of<Out>.parts != Parts::real);

template <class Out, class In>
concept ResultOf = Transformable<In, Out>;

template <class A, class B>
concept OtherThan = !std::same_as<A, B>;

template <class Z>
concept Complex = std::same_as<Z, std::complex<PrecisionOf<Z>>>;

template <class T>
concept FloatingSample = Real<T> || Complex<T>;

/// A sample that lies in one array.
template <class T>
concept WholeSample = Sample<T> && element_of<T>
.parts != Parts::split;

/// The floating-point form of a sample.
template <WholeSample T>
using Floating = std::conditional_t<Number<T>, PrecisionOf<T>, std::complex<PrecisionOf<T>>>;

}  // namespace crossfft::detail
