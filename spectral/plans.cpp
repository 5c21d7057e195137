// The spectral plans and one-call functions that the public headers declare.
#include <crossfft/spectral.hpp>

#include "core/problem/records.hpp"
#include "plan/plan_cache.hpp"
#include "spectral/operations.hpp"

namespace crossfft::detail {
namespace {

using namespace spectral;

using dispatch::Settings;

PlanHandle plan_of(core::Description description, Settings settings) {
  return PlanHandle(std::make_shared<const PlanState>(std::move(description), std::move(settings)));
}

const Segments& segments_of(const PlanState& plan) {
  return dynamic_cast<const SegmentingOperation&>(*plan.description().work.operation).segments();
}

Segmentation segmentation_of(const PlanState& plan) {
  const Computation& work = plan.description().work;
  return segments_of(plan).segmentation(work.transforms.read_element(), units_of(work.transforms));
}

/// `work` is the settings of the operation that has that `name`.
template <class Work>
std::shared_ptr<const PlanState> one_call_plan(std::string_view name, Element in, Element out,
                                               const RawView& samples, const Work& work,
                                               const OptionsRecord& options,
                                               const std::function<core::Description()>& describe) {
  Settings settings = dispatch::read_settings(options);
  settings.memory = core::enumerator(code(samples.memory), Memory::device, "the signal's memory");
  return plan::one_call_plan(settings, describe, name, in, out, samples.count, work);
}

Arrays one_signal(const RawView& samples) { return {{Count(samples.count)}, {}, {}}; }

/// Welch's method in one call, with results in double precision.
template <class T>
SpectralEstimate<T> estimate(Quantity quantity, Element in, const Operand& signals,
                             const SegmentsRecord& settings, const OptionsRecord& options) {
  struct Work {
    Quantity quantity;
    Segments segments;
  };
  const Work work{quantity, read_segments(settings)};
  const auto plan = one_call_plan("welch", in, element_of<T>, signals.re, work, options, [&] {
    return describe_welch(quantity, in, Scalar::f64, one_signal(signals.re), work.segments);
  });
  Segmentation cut = segmentation_of(*plan);
  std::vector<T> values(cut.frequencies.size());
  const Operand out{{values.data(), values.size()}};
  plan->run(signals, out, nullptr);
  const Decision& decision = plan->route_for(signals, out).shown;
  return {std::move(cut.frequencies), std::move(values), cut.segment, cut.segments, decision};
}

}  // namespace

PlanHandle welch_plan(Element in, const SamplesRecord& samples, const SegmentsRecord& settings,
                      const OptionsRecord& options) {
  return plan_of(describe_welch(Quantity::power, in, precision_of(in), read_arrays(samples),
                                read_segments(settings)),
                 dispatch::read_settings(options));
}

PlanHandle relation_plan(Relation relation, Element in, const SamplesRecord& samples,
                         const SegmentsRecord& settings, const OptionsRecord& options) {
  return plan_of(describe_welch(quantity_of(relation), in, precision_of(in), read_arrays(samples),
                                read_segments(settings)),
                 dispatch::read_settings(options));
}

PlanHandle analytic_plan(Element in, Element out, const SamplesRecord& samples,
                         const BandRecord& band, const OptionsRecord& options) {
  return plan_of(describe_analytic(in, out, read_arrays(samples), read_band(band)),
                 dispatch::read_settings(options));
}

PlanHandle resampler_plan(Element in, const SamplesRecord& samples, std::int64_t length,
                          const OptionsRecord& options) {
  return plan_of(describe_resampler(in, read_arrays(samples), length),
                 dispatch::read_settings(options));
}

PlanHandle stft_plan(Element in, Element out, const SamplesRecord& samples,
                     const SegmentsRecord& settings, const OptionsRecord& options) {
  return plan_of(describe_stft(in, out, read_arrays(samples), read_segments(settings)),
                 dispatch::read_settings(options));
}

PlanHandle inverse_stft_plan(Element out, const SamplesRecord& samples,
                             const SegmentsRecord& settings, const OptionsRecord& options) {
  return plan_of(describe_inverse_stft(out, read_arrays(samples), read_segments(settings)),
                 dispatch::read_settings(options));
}

PlanHandle inverse_of_stft(const PlanHandle& plan) {
  const core::Description& d = plan.state().description();
  return plan_of(
      describe_inverse_stft({d.out.element.scalar, d.in.element.parts},
                            {d.in.shape, d.out.strides, d.in.strides}, segments_of(plan.state())),
      plan.state().settings());
}

PlanHandle convolver_plan(Element in, Element out, const SamplesRecord& samples,
                          const KernelRecord& kernel, const OptionsRecord& options) {
  const Arrays arrays = read_arrays(samples);
  return plan_of(describe_convolver(in, arrays, read_taps(out, kernel, arrays.shape)),
                 dispatch::read_settings(options));
}

std::shared_ptr<const Segmentation> segmentation_of(const PlanHandle& plan) {
  return std::make_shared<const Segmentation>(segmentation_of(plan.state()));
}

std::shared_ptr<const std::vector<std::int64_t>> lost_samples(const PlanHandle& plan) {
  return std::make_shared<const Dims>(lost_samples_of(plan.state().description().work));
}

std::shared_ptr<const Spectrum> welch(Element in, const RawView& samples,
                                      const SegmentsRecord& settings,
                                      const OptionsRecord& options) {
  auto [frequencies, power, segment, segments, decision] =
      estimate<double>(Quantity::power, in, {samples}, settings, options);
  return std::make_shared<const Spectrum>(
      Spectrum{std::move(frequencies), std::move(power), segment, segments, std::move(decision)});
}

RelationPtr relate(Relation relation, Element in, const RawView& x, const RawView& y,
                   const SegmentsRecord& settings, const OptionsRecord& options) {
  using Result = RelationPtr::element_type;
  if (x.count != y.count) {
    core::refuse("x has ", x.count, " samples and y has ", y.count, ", but they must have as many");
  }
  if (relation != Relation::coherence) {
    return std::make_shared<Result>(
        estimate<std::complex<double>>(quantity_of(relation), in, {x, y}, settings, options));
  }
  const auto [frequencies, values, segment, segments, decision] =
      estimate<double>(Quantity::coherence, in, {x, y}, settings, options);
  return std::make_shared<Result>(
      Result{frequencies, {values.begin(), values.end()}, segment, segments, decision});
}

void analytic_once(Element in, Element out, const RawView& samples, const BandRecord& band,
                   const OptionsRecord& options, void* result) {
  const EnvelopeSettings settings = read_band(band);
  one_call_plan("analytic", in, out, samples, settings, options, [&] {
    return describe_analytic(in, out, one_signal(samples), settings);
  })->run({samples}, {{result, samples.count}}, nullptr);
}

void resample_once(Element in, const RawView& samples, std::int64_t length,
                   const OptionsRecord& options, void* result) {
  one_call_plan("resample", in, in, samples, length, options, [&] {
    return describe_resampler(in, one_signal(samples), length);
  })->run({samples}, {{result, static_cast<std::size_t>(length)}}, nullptr);
}

std::size_t convolved_length(std::size_t samples, const KernelRecord& kernel) {
  const auto record = core::upgraded(kernel);
  if (samples == 0 || record.count == 0) {
    core::refuse(samples == 0 ? "the signal" : "the kernel",
                 " is empty, but a convolution needs at least 1 value of each");
  }
  const Mode mode = core::enumerator(record.mode, Mode::valid, "mode");
  return checked_length(kept_by(mode, core::checked_count({Count(samples)}, "the signal's count"),
                                core::checked_count({Count(record.count)}, "the kernel's count"))
                            .count);
}

void convolve_once(Element in, Element out, const RawView& samples, const KernelRecord& kernel,
                   const OptionsRecord& options, const RawView& result) {
  const Taps taps = read_taps(out, kernel, {Count(samples.count)});
  one_call_plan("convolve", in, out, samples, taps, options, [&] {
    return describe_convolver(in, one_signal(samples), taps);
  })->run({samples}, {result}, nullptr);
}

}  // namespace crossfft::detail
