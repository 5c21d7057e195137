// The short-time Fourier transform and its inverse, as scipy.signal's stft, istft and spectrogram.
#pragma once

#include <crossfft/segments.hpp>
#include <optional>

namespace crossfft {

/// What the segments find beyond the signal's ends.
enum class Edges {
  zeros,   ///< half a segment of zeros at each end
  none,    ///< nothing: only the segments that lie wholly within the signal are taken
  reflect  ///< half a segment of the signal, mirrored about its first and its last sample
};

/// `power` and `decibel` count a one-sided bin for its mirror image too, as Welch's method does.
enum class Output { natural, complex, magnitude, power, decibel };

/// How the STFT cuts, windows and scales a signal.
struct StftSettings {
  double sample_rate = 1.0;
  Count segment = 256;
  std::optional<Count> overlap{};  ///< samples; default: half a segment
  Window window = Window::hann;
  Detrend detrend = Detrend::none;
  Scaling scaling = Scaling::spectrum;
  Count fft_length = 0;  ///< the length to which segments are zero-padded; 0: not at all
  Edges edges = Edges::zeros;
  Output output = Output::natural;  ///< complex for a complex result, power for a real one
  Count hop = 0;  ///< samples from one segment to the next, in place of `overlap`; 0: not given
  bool whole_segments = false;  ///< drops a last segment that more zeros would have to fill
  std::optional<double> decibel_floor{};  ///< the least value of `Output::decibel`
};

namespace detail {

inline SegmentsRecord record(const StftSettings& s) {
  SegmentsRecord made = segments_record(s);
  made.edges = code(s.edges);
  made.output = code(s.output);
  made.hop = s.hop;
  made.whole_segments = code(s.whole_segments);
  made.has_floor = code(s.decibel_floor.has_value());
  made.floor = s.decibel_floor.value_or(0);
  return made;
}

template <class Out, class In>
concept BinOf =
    std::same_as<Out, PrecisionOf<In>> || std::same_as<Out, std::complex<PrecisionOf<In>>>;

CROSSFFT_API PlanHandle stft_plan(Element in, Element out, const SamplesRecord& samples,
                                  const SegmentsRecord& settings, const OptionsRecord& options);
CROSSFFT_API PlanHandle inverse_stft_plan(Element out, const SamplesRecord& samples,
                                          const SegmentsRecord& settings,
                                          const OptionsRecord& options);
CROSSFFT_API PlanHandle inverse_of_stft(const PlanHandle& plan);
CROSSFFT_API StreamHandle stft_stream(Element in, Element out, std::int64_t channels,
                                      const SegmentsRecord& settings, const OptionsRecord& options);
CROSSFFT_API StreamHandle inverse_stft_stream(Element out, std::int64_t channels,
                                              const SegmentsRecord& settings,
                                              const OptionsRecord& options);
CROSSFFT_API std::shared_ptr<const std::vector<std::int64_t>> lost_samples(const PlanHandle& plan);
CROSSFFT_API std::shared_ptr<const std::vector<std::int64_t>> lost_samples(
    const StreamHandle& stream);

}  // namespace detail

/// A plan that undoes an `Stft` of the same shape and settings. The signal ends no later than its
/// last segment does.
template <detail::FloatingSample Out>
class InverseStft : public detail::SpectralPlan<std::complex<detail::PrecisionOf<Out>>, Out> {
 public:
  using InverseStft::SpectralPlan::SpectralPlan;
  explicit InverseStft(const Samples& samples, const StftSettings& settings = {},
                       const Options& options = {})
      : InverseStft::SpectralPlan(
            detail::inverse_stft_plan(detail::element_of<Out>, detail::record(samples),
                                      detail::record(settings), detail::record(options))) {}

  /// The samples of each channel that no window reaches, and which so come back near 0.
  std::vector<std::int64_t> lost_samples() const { return *detail::lost_samples(*this); }
};

/// A plan for the STFT, from {samples} to {segments, bins}. Both may start with batch axes.
template <detail::WholeSample In, detail::BinOf<In> Out = std::complex<detail::PrecisionOf<In>>>
class Stft : public detail::SpectralPlan<In, Out> {
 public:
  Stft() = default;
  explicit Stft(const Samples& samples, const StftSettings& settings = {},
                const Options& options = {})
      : Stft::SpectralPlan(detail::stft_plan(detail::element_of<In>, detail::element_of<Out>,
                                             detail::record(samples), detail::record(settings),
                                             detail::record(options))) {}

  Segmentation segmentation() const { return *detail::segmentation_of(*this); }

  /// The plan that undoes this one, with the layouts swapped. int16 samples come back as float.
  template <detail::Complex = Out>
  auto inverse() const {
    return InverseStft<detail::Floating<In>>(detail::inverse_of_stft(*this));
  }
};

/// An `Stft` of a signal that comes in blocks. Results are {segments, channels, bins}.
template <detail::WholeSample In, detail::BinOf<In> Out = std::complex<detail::PrecisionOf<In>>>
class StftStream : public detail::SpectralStream<In, Out> {
 public:
  StftStream() = default;
  explicit StftStream(Count channels, const StftSettings& settings = {},
                      const Options& options = {})
      : StftStream::SpectralStream(
            detail::stft_stream(detail::element_of<In>, detail::element_of<Out>, channels,
                                detail::record(settings), detail::record(options))) {}

  Segmentation segmentation() const { return *detail::segmentation_of(*this); }
};

/// Undoes an `StftStream`. The signal comes back up to its last segment's middle: with the zeros
/// that filled that segment, or with `whole_segments` up to a hop short.
template <detail::FloatingSample Out>
class InverseStftStream
    : public detail::SpectralStream<std::complex<detail::PrecisionOf<Out>>, Out> {
 public:
  InverseStftStream() = default;
  explicit InverseStftStream(Count channels, const StftSettings& settings = {},
                             const Options& options = {})
      : InverseStftStream::SpectralStream(detail::inverse_stft_stream(
            detail::element_of<Out>, channels, detail::record(settings), detail::record(options))) {
  }

  /// The samples that no window would reach, if the segments so far were the last.
  std::vector<std::int64_t> lost_samples() const { return *detail::lost_samples(*this); }
};

}  // namespace crossfft
