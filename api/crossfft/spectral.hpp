// Spectral estimates. Defaults and values are those of scipy.signal.
#pragma once

#include <crossfft/crossfft.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace crossfft {

/// Periodic windows.
enum class Window { hann, rectangular, hamming, blackman, flat_top };

/// What is taken from each segment before it is windowed.
enum class Detrend { constant, none };

/// Power per unit of frequency, or power per bin (a tone's mean square).
enum class Scaling { density, spectrum };

struct WelchSettings {
  double sample_rate = 1.0;
  Count segment = 256;             ///< samples; a shorter signal is one segment
  std::optional<Count> overlap{};  ///< samples; default: half a segment
  Window window = Window::hann;
  Detrend detrend = Detrend::constant;
  Scaling scaling = Scaling::density;
};

/// One-sided for real samples; for complex ones two-sided, in the order of `fftfreq`.
struct Spectrum {
  std::vector<double> frequencies{};
  std::vector<double> power{};
  std::int64_t segment = 0;   ///< samples in each
  std::int64_t segments = 0;  ///< how many were averaged
  Decision decision{};
};

namespace detail {

struct WelchRecord {
  std::size_t size = 0;
  double sample_rate = 0;
  std::int64_t segment = 0, has_overlap = 0, overlap = 0, window = 0, detrend = 0, scaling = 0;
};

CROSSFFT_API std::shared_ptr<const Spectrum> welch(Element element, const RawView& samples,
                                                   const WelchRecord& settings,
                                                   const OptionsRecord& options);

}  // namespace detail

/// Welch's averaged periodogram of a signal in host or pinned memory.
template <detail::Signal R>
Spectrum welch(const R& samples, const WelchSettings& settings = {}, const Options& options = {}) {
  using Sample = detail::SampleOf<R>;
  return *detail::welch(detail::element_of<Sample>, detail::raw(View<const Sample>(samples)),
                        {sizeof(detail::WelchRecord), settings.sample_rate, settings.segment,
                         detail::code(settings.overlap.has_value()), settings.overlap.value_or(0),
                         detail::code(settings.window), detail::code(settings.detrend),
                         detail::code(settings.scaling)},
                        detail::record(options));
}

}  // namespace crossfft
