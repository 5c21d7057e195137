// Convolution and correlation, as scipy.signal's convolve and correlate.
#pragma once

#include <crossfft/detail/spectral_plan.hpp>

namespace crossfft {

/// Every output; as many as the signal has, from the middle; or only those that need no padding.
enum class Mode { full, same, valid };

/// Which outputs a convolution gives, and the shape of its kernel.
struct ConvolverSettings {
  Mode mode = Mode::full;
  bool correlate = false;
  Extents kernel_shape{};    ///< {rows, columns} or {planes, rows, columns}; empty: one axis
  bool per_channel = false;  ///< the taps are one such kernel after another, for each channel
};

namespace detail {

template <class T>
KernelRecord record(View<const T> kernel, const ConvolverSettings& s) {
  return {sizeof(KernelRecord), kernel.data(),     kernel.size(),          code(kernel.memory()),
          code(s.mode),         code(s.correlate), record(s.kernel_shape), code(s.per_channel)};
}

/// Real samples may meet a complex kernel.
template <class Out, class In>
concept FilteredFrom =
    std::same_as<Out, Floating<In>> || std::same_as<Out, std::complex<PrecisionOf<In>>>;

CROSSFFT_API PlanHandle convolver_plan(Element in, Element out, const SamplesRecord& samples,
                                       const KernelRecord& kernel, const OptionsRecord& options);
CROSSFFT_API StreamHandle convolver_stream(Element in, Element out, std::int64_t channels,
                                           const KernelRecord& kernel,
                                           const OptionsRecord& options);
CROSSFFT_API void prepare_convolver(const StreamHandle& stream, std::int64_t largest_block);
CROSSFFT_API std::size_t convolved_length(std::size_t samples, const KernelRecord& kernel);
CROSSFFT_API void convolve_once(Element in, Element out, const RawView& samples,
                                const KernelRecord& kernel, const OptionsRecord& options,
                                const RawView& result);

template <class In, class Out, class K>
PlanHandle shaped_convolver_plan(const Samples& samples, K& kernel, ConvolverSettings settings,
                                 const Options& options) {
  if constexpr (passes<fault_as<K, const Out, false>()>()) {
    const ArrayRecord given = array_record(kernel);
    check_element(given, element_of<Out>, "kernel");
    NdArray<Out> taps(shape_of_record(given));
    copy_row_major(given, taps.data());
    if (settings.kernel_shape.empty() && !taps.shape().empty()) {
      settings.kernel_shape.assign(taps.shape().begin() + settings.per_channel, taps.shape().end());
    } else if (!taps.shape().empty()) {
      Extents shape = settings.kernel_shape;
      const std::size_t each = std::max<std::size_t>(elements_in(shape), 1);
      if (settings.per_channel) shape.insert(shape.begin(), Count(taps.size() / each));
      check_shape(given, shape, "kernel");
    }
    return convolver_plan(element_of<In>, element_of<Out>, record(samples),
                          record(View<const Out>(taps), settings), record(options));
  } else {
    return {};
  }
}

/// Complex if either is, in the higher precision.
template <class A, class B, class T = std::common_type_t<PrecisionOf<A>, PrecisionOf<B>>>
using Product = std::conditional_t<Number<A> && Number<B>, T, std::complex<T>>;

template <class To, class From>
std::vector<To> converted(View<const From> values) {
  std::vector<To> result;
  result.reserve(values.size());
  for (const From& x : values) {
    if constexpr (std::same_as<From, ComplexInt16>) {
      result.emplace_back(x.re, x.im);
    } else {
      result.emplace_back(x);
    }
  }
  return result;
}

template <class In, class Tap, class Out = Product<In, Tap>>
std::vector<Out> convolve(View<const In> signal, View<const Tap> taps,
                          const ConvolverSettings& settings, const Options& options) {
  if constexpr (!std::same_as<Tap, Out>) {
    return convolve<In, Out>(signal, converted<Out>(taps), settings, options);
  } else if constexpr (!FilteredFrom<Out, In>) {
    return convolve<Out, Out>(converted<Out>(signal), taps, settings, options);
  } else {
    const KernelRecord kernel = record(taps, settings);
    std::vector<Out> result(convolved_length(signal.size(), kernel));
    convolve_once(element_of<In>, element_of<Out>, raw(signal), kernel, record(options),
                  raw(View<Out>(result)));
    return result;
  }
}

}  // namespace detail

/// Convolves each channel of a signal, an image or a volume with a kernel, whose spectrum it keeps.
template <detail::WholeSample In, detail::FilteredFrom<In> Out = detail::Floating<In>>
class Convolver : public detail::SpectralPlan<In, Out> {
 public:
  Convolver() = default;
  Convolver(const Samples& samples, View<const Out> kernel, const ConvolverSettings& settings = {},
            const Options& options = {})
      : Convolver::SpectralPlan(detail::convolver_plan(
            detail::element_of<In>, detail::element_of<Out>, detail::record(samples),
            detail::record(kernel, settings), detail::record(options))) {}

  /// The same for a kernel that is a shaped array, with any strides. Its shape is the default for
  /// `kernel_shape`, less the first axis with `per_channel`.
  template <detail::NeedsPacking K>
  Convolver(const Samples& samples, K&& kernel, const ConvolverSettings& settings = {},
            const Options& options = {})
      : Convolver::SpectralPlan(
            detail::shaped_convolver_plan<In, Out>(samples, kernel, settings, options)) {}
};

/// A `Convolver` along one axis, for a signal that comes in blocks. Each output comes with the last
/// sample that it needs, and its channels are interleaved.
template <detail::WholeSample In, detail::FilteredFrom<In> Out = detail::Floating<In>>
class ConvolverStream : public detail::SpectralStream<In, Out> {
 public:
  ConvolverStream() = default;
  ConvolverStream(Count channels, View<const Out> kernel, const ConvolverSettings& settings = {},
                  const Options& options = {})
      : ConvolverStream::SpectralStream(
            detail::convolver_stream(detail::element_of<In>, detail::element_of<Out>, channels,
                                     detail::record(kernel, settings), detail::record(options))) {}

  /// Readies it for blocks of up to that many samples a channel, before the first is pushed. From
  /// then on `push_into` and `finish_into` neither plan, allocate nor lock.
  void prepare(Count largest_block) { detail::prepare_convolver(*this, largest_block); }
};

/// Convolves one signal with one kernel. The plan is kept as `fft` keeps its own.
template <detail::Signal R, detail::Signal K>
auto convolve(const R& signal, const K& taps, Mode mode = Mode::full, const Options& options = {}) {
  return detail::convolve(detail::signal_of(signal), detail::signal_of(taps), {mode, false},
                          options);
}

/// Correlates one signal with one kernel.
template <detail::Signal R, detail::Signal K>
auto correlate(const R& signal, const K& taps, Mode mode = Mode::full,
               const Options& options = {}) {
  return detail::convolve(detail::signal_of(signal), detail::signal_of(taps), {mode, true},
                          options);
}

CROSSFFT_ADVISE_ON_SIGNALS(convolve(detail::Anything, detail::Anything, Mode = {},
                                    const Options& = {}));
CROSSFFT_ADVISE_ON_SIGNALS(correlate(detail::Anything, detail::Anything, Mode = {},
                                     const Options& = {}));

}  // namespace crossfft
