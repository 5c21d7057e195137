// What Welch's method and the short-time transform share.
#pragma once

#include <crossfft/detail/spectral_plan.hpp>
#include <utility>
#include <vector>

namespace crossfft {

namespace detail {
CROSSFFT_API std::vector<double> window_values(const WindowRecord& window, std::int64_t length);
}

/// A segment's window. Named ones are periodic, as `scipy.signal.get_window` gives them.
class Window {
 public:
  enum Name { hann, rectangular, hamming, blackman, flat_top };

  Window(Name name = hann) : code_(name) {}

  static Window kaiser(double beta) { return {detail::kaiser_window, beta, {}}; }
  /// A window of these values. Their number is the segment's length, whatever `segment` says.
  static Window custom(std::vector<double> values) {
    return {detail::custom_window, 0, std::move(values)};
  }

  /// Its values for a segment of `length`, such as a plan takes for `Weights`.
  std::vector<double> values(Count length) const { return detail::window_values(record(), length); }

  detail::WindowRecord record() const { return {code_, beta_, values_.data(), values_.size()}; }

 private:
  Window(std::int64_t code, double beta, std::vector<double> values)
      : code_(code), beta_(beta), values_(std::move(values)) {}

  std::int64_t code_;
  double beta_ = 0;
  std::vector<double> values_;
};

/// What is taken from each segment before it is windowed: its mean, nothing, or a fitted line.
enum class Detrend { constant, none, linear };

/// What the bins of a windowed segment are divided by.
enum class Scaling {
  density,   ///< so that a power is per unit of frequency
  spectrum,  ///< so that a power is a tone's mean square
  none       ///< nothing, and no one-sided bin is doubled: as torch.stft and librosa
};

/// How a signal is cut. Real samples have one-sided bins, and complex ones the order of `fftfreq`.
struct Segmentation {
  std::vector<double> frequencies{};
  std::int64_t segment = 0;   ///< samples in each segment
  std::int64_t hop = 0;       ///< samples from one segment to the next
  std::int64_t segments = 0;  ///< segments in each channel; for a stream, so far
  double first_time = 0;      ///< the time of the first segment's middle
  double time_step = 0;
};

namespace detail {

template <class Settings>
SegmentsRecord segments_record(const Settings& s) {
  return {sizeof(SegmentsRecord),
          s.sample_rate,
          s.segment,
          code(s.overlap.has_value()),
          s.overlap.value_or(0),
          s.window.record(),
          code(s.detrend),
          code(s.scaling),
          s.fft_length};
}

CROSSFFT_API std::shared_ptr<const Segmentation> segmentation_of(const PlanHandle& plan);
CROSSFFT_API std::shared_ptr<const Segmentation> segmentation_of(const StreamHandle& stream);

}  // namespace detail
}  // namespace crossfft
