// The analytic signal, as scipy.signal.hilbert gives it, and the envelope.
#pragma once

#include <crossfft/detail/spectral_plan.hpp>
#include <optional>

namespace crossfft {

/// The frequencies from `low` to `high`, both included.
struct Band {
  double low = 0;
  double high = 0;
};

/// What is kept of a signal before its envelope is taken.
struct EnvelopeSettings {
  double sample_rate = 1.0;
  std::optional<Band> band{};  ///< default: all, with the mean; complex samples have negative ones
};

namespace detail {

inline BandRecord record(const EnvelopeSettings& s) {
  const Band band = s.band.value_or(Band{});
  return {sizeof(BandRecord), s.sample_rate, code(s.band.has_value()), band.low, band.high};
}

/// A real `out` is the envelope, and a complex one the analytic signal.
CROSSFFT_API PlanHandle analytic_plan(Element in, Element out, const SamplesRecord& samples,
                                      const BandRecord& band, const OptionsRecord& options);
CROSSFFT_API void analytic_once(Element in, Element out, const RawView& samples,
                                const BandRecord& band, const OptionsRecord& options, void* result);

template <class Out, class In>
std::vector<Out> analytic_once(View<const In> samples, const EnvelopeSettings& settings,
                               const Options& options) {
  std::vector<Out> result(samples.size());
  analytic_once(element_of<In>, element_of<Out>, raw(samples), record(settings), record(options),
                result.data());
  return result;
}

}  // namespace detail

/// A plan for the analytic signal: the samples, with their Hilbert transform as imaginary parts.
template <detail::Number In>
class Hilbert : public detail::SpectralPlan<In, std::complex<detail::PrecisionOf<In>>> {
 public:
  Hilbert() = default;
  explicit Hilbert(const Samples& samples, const Options& options = {})
      : Hilbert::SpectralPlan(detail::analytic_plan(
            detail::element_of<In>, detail::element_of<std::complex<detail::PrecisionOf<In>>>,
            detail::record(samples), detail::record(EnvelopeSettings{}), detail::record(options))) {
  }
};

/// A plan for the magnitude of the analytic signal. Complex samples are taken to be analytic.
template <detail::WholeSample In>
class Envelope : public detail::SpectralPlan<In, detail::PrecisionOf<In>> {
 public:
  Envelope() = default;
  explicit Envelope(const Samples& samples, const EnvelopeSettings& settings = {},
                    const Options& options = {})
      : Envelope::SpectralPlan(detail::analytic_plan(
            detail::element_of<In>, detail::element_of<detail::PrecisionOf<In>>,
            detail::record(samples), detail::record(settings), detail::record(options))) {}
};

/// The analytic signal of real samples in any kind of memory. Its plan is kept as `fft`'s is.
template <detail::RealSignal R>
std::vector<detail::ComplexOf<R>> hilbert(const R& samples, const Options& options = {}) {
  return detail::analytic_once<detail::ComplexOf<R>, detail::SampleOf<R>>(
      detail::signal_of(samples), {}, options);
}

/// The envelope of one signal.
template <detail::Signal R>
auto envelope(const R& samples, const EnvelopeSettings& settings = {},
              const Options& options = {}) {
  using In = detail::SampleOf<R>;
  return detail::analytic_once<detail::PrecisionOf<In>, In>(detail::signal_of(samples), settings,
                                                            options);
}

CROSSFFT_ADVISE_ON_SIGNALS(hilbert(detail::Anything, const Options& = {}));
CROSSFFT_ADVISE_ON_SIGNALS(envelope(detail::Anything, const EnvelopeSettings& = {},
                                    const Options& = {}));

}  // namespace crossfft
