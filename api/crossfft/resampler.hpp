// Fourier resampling, as scipy.signal.resample.
#pragma once

#include <crossfft/detail/spectral_plan.hpp>

namespace crossfft {
namespace detail {

CROSSFFT_API PlanHandle resampler_plan(Element in, const SamplesRecord& samples,
                                       std::int64_t length, const OptionsRecord& options);
CROSSFFT_API void resample_once(Element in, const RawView& samples, std::int64_t length,
                                const OptionsRecord& options, void* result);

}  // namespace detail

/// A plan from {samples} to {length} that span the same time. It takes the signal to be periodic.
template <detail::WholeSample In>
class Resampler : public detail::SpectralPlan<In, detail::Floating<In>> {
 public:
  Resampler() = default;
  Resampler(const Samples& samples, Count length, const Options& options = {})
      : Resampler::SpectralPlan(detail::resampler_plan(
            detail::element_of<In>, detail::record(samples), length, detail::record(options))) {}
};

/// Resamples one signal, in any kind of memory. Its plan is kept as `fft` keeps its own.
template <detail::Signal R>
auto resample(const R& samples, Count length, const Options& options = {}) {
  using In = detail::SampleOf<R>;
  std::vector<detail::Floating<In>> result(length > 0 ? detail::checked_length(length) : 0);
  detail::resample_once(detail::element_of<In>, detail::raw(detail::signal_of(samples)), length,
                        detail::record(options), result.data());
  return result;
}

CROSSFFT_ADVISE_ON_SIGNALS(resample(detail::Anything, Count, const Options& = {}));

}  // namespace crossfft
