// The spectral plans and one-call functions that the public headers declare.
#include <crossfft/spectral.hpp>

#include "core/problem/records.hpp"
#include "plan/plan_cache.hpp"
#include "spectral/fingerprint.hpp"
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
  return segments_of(plan).segmentation(work.in.element, work.transforms.shape[1]);
}

/// `work` is the operation's own settings.
template <class Work>
std::shared_ptr<const PlanState> one_call_plan(Element in, Element out, const RawView& samples,
                                               const Work& work, const OptionsRecord& options,
                                               const std::function<core::Description()>& describe) {
  Settings settings = dispatch::read_settings(options);
  settings.memory = core::enumerator(code(samples.memory), Memory::device, "the signal's memory");
  Fingerprint details(std::is_same_v<Work, Taps>, out, settings, work);
  if (!details.is_whole()) return std::make_shared<const PlanState>(describe(), settings);
  return plan::cached_plan(
      {in.scalar, in.parts, out.parts, Direction::natural, 0, samples.count, details.take()},
      [&] { return settings; }, describe);
}

}  // namespace

PlanHandle welch_plan(Element in, const SamplesRecord& samples, const SegmentsRecord& settings,
                      const OptionsRecord& options) {
  return plan_of(
      describe_welch(in, precision_of(in), read_arrays(samples), read_segments(settings)),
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
  const Segments segments = read_segments(settings);
  const auto plan = one_call_plan(in, {Scalar::f64}, samples, segments, options, [&] {
    return describe_welch(in, Scalar::f64, {{Count(samples.count)}, {}, {}}, segments);
  });

  Segmentation cut = segmentation_of(*plan);
  auto spectrum = std::make_shared<Spectrum>(
      Spectrum{std::move(cut.frequencies), {}, cut.segment, cut.segments});
  spectrum->power.resize(spectrum->frequencies.size());
  spectrum->decision = add_power(*plan, samples, 1, spectrum->power);
  return spectrum;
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
  one_call_plan(in, out, samples, taps, options, [&] {
    return describe_convolver(in, {{Count(samples.count)}, {}, {}}, taps);
  })->run({samples}, {result}, nullptr);
}

}  // namespace crossfft::detail
