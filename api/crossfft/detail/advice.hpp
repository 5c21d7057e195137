// One-line compile errors for arguments that cannot be taken.
#pragma once

#include <cstddef>
#include <type_traits>

// Each name is advice too, since nvcc shows only that.
#define CROSSFFT_FAULTS(X, F)                                                                      \
  X(F, pass_an_array,                                                                              \
    "this is not an array; pass a contiguous range such as a std::vector, an mdspan, or an array " \
    "of Eigen, xtensor or OpenCV")                                                                 \
  X(F, call_eval_on_the_expression,                                                                \
    "this expression has no elements in memory; keep it in a matrix or a tensor, or for an input " \
    "pass x.eval() in Eigen, xt::eval(x) in xtensor or cv::Mat(x) in OpenCV")                      \
  X(F, copy_the_mdspan_to_a_strided_one,                                                           \
    "this mdspan is not plain memory with strides; copy it to one that has the default accessor "  \
    "and a strided layout")                                                                        \
  X(F, pass_on_host_or_on_device_with_a_count,                                                     \
    "a pointer has no size; pass crossfft::on_host(pointer, count) or on_device(pointer, count)")  \
  X(F, wrap_the_stream_in_a_crossfft_stream, "pass a CUDA stream as crossfft::Stream{stream}")     \
  X(F, pass_x_y_and_the_output, "this plan reads two signals; pass x, y and the output")           \
  X(F, pass_a_split_side_as_re_and_im, "this side is Split; pass its two arrays as {re, im}")      \
  X(F, plan_a_split_side_with_a_transform,                                                         \
    "a Split side has two arrays; plan with a Transform, and fill it in with shape_of and "        \
    "strides_of")                                                                                  \
  X(F, convert_the_elements_to_the_type_of_the_plan,                                               \
    "the elements do not have the type of this side of the plan; convert them, or change the "     \
    "types of the plan")                                                                           \
  X(F, convert_the_elements_to_float_or_double,                                                    \
    "elements of this type cannot be transformed; convert them to float, double or std::complex, " \
    "and nested arrays to a crossfft::NdArray")                                                    \
  X(F, pass_a_mat_with_a_type,                                                                     \
    "a cv::Mat has no element type at compile time; pass cv::Mat_<float>(x) if it has one "        \
    "channel, or cv::Mat_<cv::Vec2f>(x) for complex numbers")                                      \
  X(F, pass_an_output_that_is_not_const, "the output is const; pass one that can be written")      \
  X(F, keep_the_temporary_in_a_variable,                                                           \
    "this temporary would be gone before its elements are used; keep it in a variable")            \
  X(F, use_fftn_for_complex_elements, "rfftn takes real elements; use fftn for complex ones")      \
  X(F, pass_complex_bins,                                                                          \
    "irfftn takes complex bins of float or double; pass those that rfftn gives")                   \
  X(F, pass_one_contiguous_signal,                                                                 \
    "this takes contiguous signals of float, double or int16, real for rfft and hilbert and "      \
    "complex for irfft; use fftn for a matrix, crossfft::row_major_copy(x) for a strided vector "  \
    "and x.eval() for an expression")

namespace crossfft::detail {

#define CROSSFFT_ENUMERATOR(F, name, text) name,
enum class Fault { none, CROSSFFT_FAULTS(CROSSFFT_ENUMERATOR, ) };
#undef CROSSFFT_ENUMERATOR

template <Fault F>
concept Faultless = F == Fault::none;

constexpr Fault first_of(Fault a, Fault b) { return a != Fault::none ? a : b; }

/// Gives the error, and is then false, so that code under `if constexpr` adds none of its own.
template <Fault F>
constexpr bool passes() {
#define CROSSFFT_ASSERTION(F, name, text) static_assert((F) != Fault::name, "crossfft: " text);
  CROSSFFT_FAULTS(CROSSFFT_ASSERTION, F)
#undef CROSSFFT_ASSERTION
  return F == Fault::none;
}

// An assertion would make `requires { plan.execute(x, y); }` true for any x and y. So such calls
// choose an overload that exists only if there is a fault, and that cannot be called.
// CROSSFFT_ADVICE is its return type: clang has an attribute for that, and other compilers print
// the name of an incomplete type.
#if defined(__CUDACC__)
template <Fault>
struct Refusal;
#define CROSSFFT_ADVICE(F, Result) std::enable_if_t<(F) != detail::Fault::none, detail::Refusal<F>>
#elif defined(__clang__)
#define CROSSFFT_DIAGNOSIS(F, name, text) \
  __attribute__((diagnose_if((F) == detail::Fault::name, "crossfft: " text, "error")))
// clang-format off
#define CROSSFFT_ADVICE(F, Result)                     \
  _Pragma("clang diagnostic push")                     \
  _Pragma("clang diagnostic ignored \"-Wgcc-compat\"") \
  CROSSFFT_FAULTS(CROSSFFT_DIAGNOSIS, F)               \
  _Pragma("clang diagnostic pop")                      \
  std::enable_if_t<(F) != detail::Fault::none, Result>
// clang-format on
#else
template <std::size_t N>
struct Says {
  constexpr Says(const char (&text)[N]) {
    for (std::size_t i = 0; i < N; ++i) letters[i] = text[i];
  }
  char letters[N]{};
};
template <Says>
struct Refusal;
#define CROSSFFT_WORDING(F, name, text) \
  Refusal<"crossfft: " text> refusal(std::integral_constant<Fault, Fault::name>);
CROSSFFT_FAULTS(CROSSFFT_WORDING, )
#undef CROSSFFT_WORDING
#define CROSSFFT_ADVICE(F, Result) decltype(refusal(std::integral_constant<detail::Fault, F>()))
#endif

/// A parameter that takes anything, but loses to every other overload.
struct Anything {
  template <class T>
  Anything(const T& /*argument*/) {}
};

}  // namespace crossfft::detail

// Declares the overload that catches what a function of contiguous signals cannot take.
#define CROSSFFT_ADVISE_ON_SIGNALS(...)                                  \
  template <detail::Fault F = detail::Fault::pass_one_contiguous_signal> \
  CROSSFFT_ADVICE(F, void)                                               \
  __VA_ARGS__

// The same for a plan's `execute` and `submit`, with crossfft/detail/arguments.hpp.
#define CROSSFFT_ADVISE_ON_EXECUTE(In, Out, Inputs)                                              \
  template <class... A, detail::Fault F = detail::fault_of_call<In, Out, Inputs, false, A...>()> \
  CROSSFFT_ADVICE(F, void)                                                                       \
  execute(A&&...) const
#define CROSSFFT_ADVISE_ON_SUBMIT(In, Out, Inputs)                                              \
  template <class... A, detail::Fault F = detail::fault_of_call<In, Out, Inputs, true, A...>()> \
  CROSSFFT_ADVICE(F, Task)                                                                      \
  submit(A&&...) const

// The same for a function of crossfft/fftn.hpp.
#define CROSSFFT_ADVISE_ON_FFTN(name)                                                  \
  template <class A, detail::Fault F = detail::fault_of_fftn<detail::Fftn::name, A>()> \
  CROSSFFT_ADVICE(F, detail::ComplexArray<A>)                                          \
  name(A&&, const FftnSettings& = {}, const Options& = {})
