// Welch's averaged periodogram, as scipy.signal.welch gives it.
#pragma once

#include <crossfft/segments.hpp>
#include <optional>

namespace crossfft {

/// How the segments' powers become one, bin by bin.
enum class Average {
  mean,
  median,  ///< corrected for its bias in noise, as in SciPy; it keeps every segment's powers
  max      ///< an analyser's "peak hold"
};

/// How Welch's method cuts, windows and scales a signal.
struct WelchSettings {
  double sample_rate = 1.0;
  Count segment = 256;             ///< samples; a shorter signal is one segment
  std::optional<Count> overlap{};  ///< samples; default: half a segment
  Window window = Window::hann;
  Detrend detrend = Detrend::constant;
  Scaling scaling = Scaling::density;
  Count fft_length = 0;  ///< the length to which segments are zero-padded; 0: not at all
  Average average = Average::mean;
};

/// A power spectrum: one-sided for real samples, and in the order of `fftfreq` for complex ones.
struct Spectrum {
  std::vector<double> frequencies{};
  std::vector<double> power{};  ///< one channel after another
  std::int64_t segment = 0;     ///< samples in each segment
  std::int64_t segments = 0;    ///< how many were averaged
  Decision decision{};
};

namespace detail {

inline SegmentsRecord record(const WelchSettings& s) {
  SegmentsRecord made = segments_record(s);
  made.average = code(s.average);
  return made;
}

CROSSFFT_API PlanHandle welch_plan(Element in, const SamplesRecord& samples,
                                   const SegmentsRecord& settings, const OptionsRecord& options);
CROSSFFT_API std::shared_ptr<const Spectrum> welch(Element in, const RawView& samples,
                                                   const SegmentsRecord& settings,
                                                   const OptionsRecord& options);
CROSSFFT_API StreamHandle welch_stream(Element in, std::int64_t channels,
                                       const SegmentsRecord& settings,
                                       const OptionsRecord& options);
CROSSFFT_API std::shared_ptr<const Spectrum> spectrum_of(const StreamHandle& stream);

}  // namespace detail

/// A plan for Welch's method, from {samples} to {bins}. Both may start with batch axes.
template <detail::WholeSample In>
class Welch : public detail::SpectralPlan<In, detail::PrecisionOf<In>> {
 public:
  Welch() = default;
  explicit Welch(const Samples& samples, const WelchSettings& settings = {},
                 const Options& options = {})
      : Welch::SpectralPlan(detail::welch_plan(detail::element_of<In>, detail::record(samples),
                                               detail::record(settings), detail::record(options))) {
  }

  Segmentation segmentation() const { return *detail::segmentation_of(*this); }
};

/// Welch's method for a signal that comes in blocks, in memory that does not grow with its length.
template <detail::WholeSample In>
class WelchStream : public detail::StreamHandle {
 public:
  WelchStream() = default;
  explicit WelchStream(Count channels, const WelchSettings& settings = {},
                       const Options& options = {})
      : StreamHandle(detail::welch_stream(detail::element_of<In>, channels,
                                          detail::record(settings), detail::record(options))) {}

  /// Takes a block of any size, its channels interleaved.
  void push(View<const In> block) { feed(detail::raw(block), false, nullptr); }

  /// The spectrum of all the samples so far. More may follow.
  Spectrum spectrum() const { return *detail::spectrum_of(*this); }

  /// Forgets the samples so far, and keeps its plans.
  void reset() { feed({}, true, nullptr); }
};

/// The spectrum of one signal, in any kind of memory. Its plan is kept as `fft` keeps its own.
template <detail::Signal R>
Spectrum welch(const R& samples, const WelchSettings& settings = {}, const Options& options = {}) {
  using Sample = detail::SampleOf<R>;
  return *detail::welch(detail::element_of<Sample>, detail::raw(detail::signal_of(samples)),
                        detail::record(settings), detail::record(options));
}

CROSSFFT_ADVISE_ON_SIGNALS(welch(detail::Anything, const WelchSettings& = {}, const Options& = {}));

}  // namespace crossfft
