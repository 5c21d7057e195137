// Spectral plans, for C.
#include "interop/c/results.hpp"
#include "interop/c/settings.hpp"

using namespace crossfft;
using namespace interop;
using namespace interop::c;

namespace {

/// The records that every spectral plan takes, and the options that they point into.
struct PlanArguments {
  PlanArguments(const crossfft_samples* samples, const crossfft_options* given)
      : arrays(arrays_from(samples)), kept(options_from(given)) {}

  detail::OptionsRecord options() const { return detail::record(kept); }

  detail::SamplesRecord arrays;
  Options kept;
};

crossfft_plan analytic_plan_of(Element in, Element out, const EnvelopeSettings& settings,
                               const PlanArguments& a) {
  return {Job::whole_signal, in, out,
          AnyPlan(detail::analytic_plan(in, out, a.arrays, detail::record(settings), a.options()))};
}

}  // namespace

crossfft_status crossfft_window_values(crossfft_window window, int64_t length, double* values) {
  return guarded(
      [&] { std::ranges::copy(window_from(window).values(length), &required(values, "values")); });
}

crossfft_status crossfft_plan_segmentation(const crossfft_plan* plan,
                                           crossfft_segmentation** segmentation) {
  return created_as<OwnedSegmentation>(segmentation, [&] {
    const Job job = required(plan, "plan").job;
    if (job != Job::welch && job != Job::cross && job != Job::stft) {
      refuse("only a plan of Welch's method, of two signals or of the STFT has a segmentation");
    }
    return detail::segmentation_of(plan->plan);
  });
}

void crossfft_segmentation_destroy(crossfft_segmentation* segmentation) {
  delete static_cast<OwnedSegmentation*>(segmentation);
}

crossfft_status crossfft_welch_create(crossfft_type in, const crossfft_samples* samples,
                                      const crossfft_welch_settings* settings,
                                      const crossfft_options* options, crossfft_plan** plan) {
  return created(plan, [&] {
    const Element from = samples_from(in);
    const PlanArguments a(samples, options);
    return crossfft_plan{
        Job::welch, from, real_like(from),
        AnyPlan(detail::welch_plan(from, a.arrays, detail::record(settings_from(settings)),
                                   a.options()))};
  });
}

crossfft_status crossfft_cross_create(crossfft_relation relation, crossfft_type in,
                                      const crossfft_samples* samples,
                                      const crossfft_welch_settings* settings,
                                      const crossfft_options* options, crossfft_plan** plan) {
  return created(plan, [&] {
    const Element from = samples_from(in);
    const Element to = relation == CROSSFFT_COHERENCE ? real_like(from) : complex_like(from);
    const PlanArguments a(samples, options);
    return crossfft_plan{
        Job::cross, from, to,
        AnyPlan(detail::relation_plan(relation_from(relation), from, a.arrays,
                                      detail::record(settings_from(settings)), a.options()))};
  });
}

crossfft_status crossfft_stft_create(crossfft_type in, crossfft_type out,
                                     const crossfft_samples* samples,
                                     const crossfft_stft_settings* settings,
                                     const crossfft_options* options, crossfft_plan** plan) {
  return created(plan, [&] {
    const Element from = samples_from(in);
    const Element to = result_from(out, from);
    const PlanArguments a(samples, options);
    return crossfft_plan{
        Job::stft, from, to,
        AnyPlan(detail::stft_plan(from, to, a.arrays, detail::record(settings_from(settings)),
                                  a.options()))};
  });
}

crossfft_status crossfft_inverse_stft_create(crossfft_type out, const crossfft_samples* samples,
                                             const crossfft_stft_settings* settings,
                                             const crossfft_options* options,
                                             crossfft_plan** plan) {
  return created(plan, [&] {
    const Element to = restored_samples_from(out);
    const PlanArguments a(samples, options);
    return crossfft_plan{Job::inverse_stft, complex_like(to), to,
                         AnyPlan(detail::inverse_stft_plan(
                             to, a.arrays, detail::record(settings_from(settings)), a.options()))};
  });
}

crossfft_status crossfft_plan_lost_samples(const crossfft_plan* plan, int64_t* places,
                                           size_t capacity, size_t* count) {
  return guarded([&] {
    if (required(plan, "plan").job != Job::inverse_stft) {
      refuse("only an inverse STFT loses samples");
    }
    write_list(*detail::lost_samples(plan->plan), places, capacity, count);
  });
}

crossfft_status crossfft_convolver_create(crossfft_type in, crossfft_type out,
                                          const crossfft_samples* samples, crossfft_view kernel,
                                          const crossfft_convolver_settings* settings,
                                          const crossfft_options* options, crossfft_plan** plan) {
  return created(plan, [&] {
    const Element from = samples_from(in);
    const Element to = convolved_from(out, from);
    const PlanArguments a(samples, options);
    return crossfft_plan{Job::convolver, from, to,
                         AnyPlan(detail::convolver_plan(
                             from, to, a.arrays, kernel_from(kernel, settings), a.options()))};
  });
}

crossfft_status crossfft_hilbert_create(crossfft_type in, const crossfft_samples* samples,
                                        const crossfft_options* options, crossfft_plan** plan) {
  return created(plan, [&] {
    const Element from = samples_from(in);
    if (from.parts != Parts::real) {
      refuse("the samples are complex, but a Hilbert transform takes real ones");
    }
    return analytic_plan_of(from, complex_like(from), {}, {samples, options});
  });
}

crossfft_status crossfft_envelope_create(crossfft_type in, const crossfft_samples* samples,
                                         const crossfft_envelope_settings* settings,
                                         const crossfft_options* options, crossfft_plan** plan) {
  return created(plan, [&] {
    const Element from = samples_from(in);
    return analytic_plan_of(from, real_like(from), settings_from(settings), {samples, options});
  });
}

crossfft_status crossfft_resampler_create(crossfft_type in, const crossfft_samples* samples,
                                          int64_t length, const crossfft_options* options,
                                          crossfft_plan** plan) {
  return created(plan, [&] {
    const Element from = samples_from(in);
    const PlanArguments a(samples, options);
    return crossfft_plan{Job::whole_signal, from, floating(from),
                         AnyPlan(detail::resampler_plan(from, a.arrays, length, a.options()))};
  });
}
