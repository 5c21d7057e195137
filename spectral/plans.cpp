// The spectral plans and one-call functions that the public headers declare.
#include <crossfft/spectral.hpp>

#include "core/records.hpp"
#include "dispatch/plan_cache.hpp"
#include "spectral/operations.hpp"

namespace crossfft::detail {
namespace {

using namespace spectral;

using dispatch::Settings;

PlanHandle plan_of(core::Description description, Settings settings) {
  return PlanHandle(std::make_shared<const PlanState>(std::move(description), std::move(settings)));
}

const Segments& segments_of(const PlanState& plan) {
  return dynamic_cast<const SegmentingOperation&>(*plan.description().problem.operation).segments();
}

Segmentation segmentation_of(const PlanState& plan) {
  const Problem& problem = plan.description().problem;
  return segments_of(plan).segmentation(problem.in.element, problem.shape[1]);
}

/// The bytes of all that a cached plan depends on.
class Details {
 public:
  template <class... Numbers>
  void add(const Numbers&... numbers) {
    (text_.append(reinterpret_cast<const char*>(&numbers), sizeof(numbers)), ...);
  }
  void add_all(const std::vector<double>& values) {
    text_.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
  }
  std::string take() { return std::move(text_); }

 private:
  std::string text_;
};

std::shared_ptr<const PlanState> one_call_plan(Element in, Element out, const RawView& samples,
                                               Details details, const OptionsRecord& options,
                                               const std::function<core::Description()>& describe) {
  Settings settings = dispatch::read_settings(options);
  settings.memory = core::enumerator(code(samples.memory), Memory::device, "the signal's memory");
  const PolicyState& policy = *settings.policy;
  if (policy.rule == dispatch::Rule::custom || settings.workspace) {
    return std::make_shared<const PlanState>(describe(), settings);
  }
  details.add(out.scalar, policy.rule, policy.named_device.value_or(-1), policy.worker,
              policy.sizes, policy.choice.kind, policy.choice.threads, policy.choice.chunk_bytes,
              settings.memory, settings.effort, settings.threads, settings.device_memory_limit);
  return dispatch::cached_plan(
      {in.scalar, in.parts, out.parts, Direction::natural, 0, samples.count, details.take()},
      [&] { return settings; }, describe);
}

}  // namespace

PlanHandle welch_plan(Element in, const SamplesRecord& samples, const SegmentsRecord& settings,
                      const OptionsRecord& options) {
  return plan_of(describe_welch(in, read_arrays(samples), Segments(settings)),
                 dispatch::read_settings(options));
}

PlanHandle stft_plan(Element in, Element out, const SamplesRecord& samples,
                     const SegmentsRecord& settings, const OptionsRecord& options) {
  return plan_of(describe_stft(in, out, read_arrays(samples), Segments(settings)),
                 dispatch::read_settings(options));
}

PlanHandle inverse_stft_plan(Element out, const SamplesRecord& samples,
                             const SegmentsRecord& settings, const OptionsRecord& options) {
  return plan_of(describe_inverse_stft(out, read_arrays(samples), Segments(settings)),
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
  return plan_of(describe_convolver(in, read_arrays(samples), Taps(out, kernel)),
                 dispatch::read_settings(options));
}

std::shared_ptr<const Segmentation> segmentation_of(const PlanHandle& plan) {
  return std::make_shared<const Segmentation>(segmentation_of(plan.state()));
}

std::shared_ptr<const Spectrum> welch(Element in, const RawView& samples,
                                      const SegmentsRecord& settings,
                                      const OptionsRecord& options) {
  const Segments s(settings);
  Details details;
  details.add('w', s.sample_rate, s.length, s.overlap.value_or(-1), s.fft_length, s.shape.code,
              s.shape.beta, s.detrends, s.scaling);
  details.add_all(s.shape.custom);
  const auto plan =
      one_call_plan(in, {precision_of(in)}, samples, std::move(details), options, [&] {
        return describe_welch(in, {{Count(samples.count)}, {}, {}}, s);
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
  const Taps taps(out, kernel);
  Details details;
  details.add('c', taps.mode);
  details.add_all(taps.values);
  one_call_plan(in, out, samples, std::move(details), options, [&] {
    return describe_convolver(in, {{Count(samples.count)}, {}, {}}, taps);
  })->run({samples}, {result}, nullptr);
}

}  // namespace crossfft::detail
