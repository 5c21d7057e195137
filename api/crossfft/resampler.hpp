// Fourier resampling, as scipy.signal.resample.
#pragma once

#include <crossfft/detail/spectral_plan.hpp>

namespace crossfft {
namespace detail {

CROSSFFT_API PlanHandle resampler_plan(Element in, const SamplesRecord& samples,
                                       std::int64_t length, const OptionsRecord& options);
CROSSFFT_API void resample_once(Element in, const RawView& samples, const OptionsRecord& options,
                                const RawView& result);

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
  using Out = detail::Floating<In>;
  std::vector<Out> result(detail::checked_length(length));
  detail::resample_once(detail::element_of<In>, detail::raw(View<const In>(samples)),
                        detail::record(options), detail::raw(View<Out>(result)));
  return result;
}

}  // namespace crossfft
