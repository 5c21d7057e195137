// Welch's method: blocks of windowed frames through one batched plan.
#include <cmath>
#include <crossfft/spectral.hpp>
#include <numeric>

#include "core/records.hpp"
#include "dispatch/plan_state.hpp"
#include "spectral/window.hpp"

namespace crossfft {
namespace {

using core::Index;
using core::refuse;

constexpr Index block_bytes = 16 * core::MiB;  // keeps a GPU busy, whatever the signal's length

struct Framing {
  Index length, hop, count;
};

Framing framing_of(const detail::WelchRecord& settings, Index samples) {
  if (samples == 0) refuse("the signal is empty, but a spectrum needs at least 1 sample");
  if (settings.segment < 1) refuse("segment is ", settings.segment, ", but must be at least 1");
  const Index length = std::min(settings.segment, samples);
  const Index overlap = settings.has_overlap != 0 ? settings.overlap : length / 2;
  if (overlap < 0 || overlap >= length) {
    refuse("overlap is ", overlap, ", but must be from 0 to ", length - 1,
           ", less than the segment");
  }
  return {length, length - overlap, (samples - overlap) / (length - overlap)};
}

/// `Width` numbers make a sample: 1 if it is real, 2 if complex.
template <Index Width, class S, class T>
void make_frame(const S* samples, const std::vector<double>& window, bool detrend, T* frame) {
  const Index length = std::ssize(window);
  for (Index part = 0; part < Width; ++part) {
    double sum = 0;
    for (Index i = 0; detrend && i < length; ++i) sum += samples[i * Width + part];
    const double mean = sum / static_cast<double>(length);
    for (Index i = 0; i < length; ++i) {
      frame[i * Width + part] = static_cast<T>((samples[i * Width + part] - mean) * window[i]);
    }
  }
}

/// Fills in the decision, and each bin's squared magnitude summed over the frames.
template <Index Width, class S, class T>
void sum_powers(const S* samples, const Framing& framing, const std::vector<double>& window,
                bool detrend, dispatch::Settings settings, Spectrum& spectrum) {
  using Frame = std::conditional_t<Width == 1, T, std::complex<T>>;
  const Index blocks = core::ceil_div(
      framing.count, std::max<Index>(block_bytes / (framing.length * Index{sizeof(Frame)}), 1));
  const Index block = core::ceil_div(framing.count, blocks);
  const Index bins = Width == 1 ? framing.length / 2 + 1 : framing.length;
  settings.expected_runs = blocks * std::clamp<Index>(settings.expected_runs, 1, Index{1} << 32);
  const detail::PlanState plan(
      core::validate(detail::element_of<Frame>, detail::element_of<std::complex<T>>,
                     {.shape = {block, framing.length}, .axes = {1}}, true),
      settings);
  spectrum.decision = plan.prepared(settings.memory).decision;

  const bool on_gpu = spectrum.decision.backend != Backend::cpu;
  Buffer<T> frames(block * framing.length * Width, on_gpu ? settings.memory : Memory::host);
  Buffer<std::complex<T>> spectra(block * bins, frames.memory());
  spectrum.power.assign(bins, 0);
  for (Index first = 0; first < framing.count; first += block) {
    const Index count = std::min(block, framing.count - first);
    for (Index i = 0; i < count; ++i) {
      make_frame<Width>(samples + (first + i) * framing.hop * Width, window, detrend,
                        frames.data() + i * framing.length * Width);
    }
    std::fill(frames.begin() + count * framing.length * Width, frames.end(), T{0});
    plan.run({{frames.data(), frames.size() / Width, settings.memory}},
             {{spectra.data(), spectra.size(), settings.memory}}, nullptr);
    for (Index i = 0; i < count; ++i) {
      for (Index k = 0; k < bins; ++k) {
        const std::complex<double> bin = spectra.data()[i * bins + k];
        spectrum.power[k] += bin.real() * bin.real() + bin.imag() * bin.imag();
      }
    }
  }
}

template <Index Width, class... Arguments>
void sum_powers_of(core::Scalar scalar, const void* samples, Arguments&... arguments) {
  if (scalar == core::Scalar::f32) {
    return sum_powers<Width, float, float>(static_cast<const float*>(samples), arguments...);
  }
  if (scalar == core::Scalar::f64) {
    return sum_powers<Width, double, double>(static_cast<const double*>(samples), arguments...);
  }
  sum_powers<Width, std::int16_t, float>(static_cast<const std::int16_t*>(samples), arguments...);
}

}  // namespace

std::shared_ptr<const Spectrum> detail::welch(Element element, const RawView& samples,
                                              const WelchRecord& settings,
                                              const OptionsRecord& options) {
  const auto record = core::upgraded(settings);
  if (samples.memory == Memory::device) {
    core::fail(Errc::unsupported,
               "welch takes samples in host or pinned memory; copy them from the GPU first");
  }
  if (!std::isfinite(record.sample_rate) || record.sample_rate <= 0) {
    refuse("sample_rate is ", record.sample_rate, ", but must be finite and above 0");
  }
  const Framing framing = framing_of(record, static_cast<Index>(samples.count));
  if (samples.data == nullptr) refuse("the signal is a null pointer");
  const auto window = spectral::window_values(
      core::enumerator(record.window, Window::flat_top, "window"), framing.length);
  const bool detrend =
      core::enumerator(record.detrend, Detrend::none, "detrend") == Detrend::constant;
  const bool density =
      core::enumerator(record.scaling, Scaling::spectrum, "scaling") == Scaling::density;
  dispatch::Settings plan_settings = dispatch::read_settings(options);
  if (plan_settings.memory == Memory::device) {
    refuse("memory is device, but the samples are on the host");
  }

  auto spectrum = std::make_shared<Spectrum>();
  const bool real = element.parts == Parts::real;
  if (real) {
    sum_powers_of<1>(element.scalar, samples.data, framing, window, detrend, plan_settings,
                     *spectrum);
  } else {
    sum_powers_of<2>(element.scalar, samples.data, framing, window, detrend, plan_settings,
                     *spectrum);
  }

  const double gain = density
                          ? record.sample_rate * std::inner_product(window.begin(), window.end(),
                                                                    window.begin(), 0.0)
                          : std::pow(std::accumulate(window.begin(), window.end(), 0.0), 2);
  for (Index k = 0; k < std::ssize(spectrum->power); ++k) {
    const bool has_mirror = real && k > 0 && 2 * k != framing.length;
    spectrum->power[k] *= (has_mirror ? 2 : 1) / (gain * static_cast<double>(framing.count));
  }
  spectrum->frequencies = real ? rfftfreq(framing.length, 1 / record.sample_rate)
                               : fftfreq(framing.length, 1 / record.sample_rate);
  spectrum->segment = framing.length;
  spectrum->segments = framing.count;
  return spectrum;
}

}  // namespace crossfft
