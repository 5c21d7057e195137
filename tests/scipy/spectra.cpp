#include <array>
#include <crossfft/spectral.hpp>

#include "tests/scipy/oracle.hpp"

using namespace testing;

namespace {

// In the order of cf::Mode.
constexpr std::array modes{"full", "same", "valid"};

template <class T>
using Real = decltype(std::real(T{}));

}  // namespace

TYPE_TO_STRING(c64);

TEST_CASE("windows are SciPy's") {
  const std::vector<std::pair<cf::Window, std::string>> windows{
      {cf::Window::hann, "'hann'"},        {cf::Window::rectangular, "'boxcar'"},
      {cf::Window::hamming, "'hamming'"},  {cf::Window::blackman, "'blackman'"},
      {cf::Window::flat_top, "'flattop'"}, {cf::Window::kaiser(8.6), "('kaiser', 8.6)"}};
  for (const auto& [window, name] : windows) {
    for (const int n : {32, 33}) {
      check_plan<double, c128>(cf::Stft<double>({{100}}, {.segment = n, .window = window}),
                               text("signal.stft(x, window=", name, ", nperseg=", n, ")[2].T"));
    }
  }
}

TEST_CASE_TEMPLATE("Welch's spectrum is SciPy's", T, float, double, c64) {
  for (const int n : {100, 1000}) {
    const std::vector x = noise<T>(n);
    const cf::Spectrum spectrum = cf::welch(x, {.sample_rate = 50});
    check_same(spectrum.frequencies, "signal.welch(x, 50)[0]", x);
    check_same(std::vector<Real<T>>(spectrum.power.begin(), spectrum.power.end()),
               "signal.welch(x, 50)[1]", x);
  }
  check_plan<T, Real<T>>(
      cf::Welch<T>({{3, 500}}, {.segment = 50,
                                .overlap = 7,
                                .detrend = cf::Detrend::none,
                                .scaling = cf::Scaling::spectrum,
                                .fft_length = 75}),
      "signal.welch(x, nperseg=50, noverlap=7, detrend=False, scaling='spectrum', nfft=75)[1]");
  const std::vector window = noise<double>(21);
  check_plan<T, Real<T>>(cf::Welch<T>({{500}}, {.window = cf::Window::custom(window)}),
                         "signal.welch(x, window=h, nperseg=len(h))[1]", window);
}

TEST_CASE_TEMPLATE("medians, fitted lines and batch axes are SciPy's", T, float, double, c64) {
  for (const int n : {475, 500}) {
    check_plan<T, Real<T>>(cf::Welch<T>({{2, 3, n}}, {.segment = 50,
                                                      .detrend = cf::Detrend::linear,
                                                      .average = cf::Average::median}),
                           "signal.welch(x, nperseg=50, detrend='linear', average='median')[1]");
  }
}

TEST_CASE_TEMPLATE("cross-spectra and coherence are SciPy's", T, double, c128) {
  const std::vector x = noise<T>(1000);
  std::vector y = noise<T>(1001);
  y.pop_back();
  check_same(cf::csd(x, y, {.sample_rate = 50}).values, "signal.csd(x, h, 50)[1]", x, y);
  check_same(cf::csd(x, y, {.average = cf::Average::median}).values,
             "signal.csd(x, h, average='median')[1]", x, y);
  check_same(cf::coherence(x, y).values, "signal.coherence(x, h)[1]", x, y);
  check_same(cf::frequency_response(x, y).values, "signal.csd(x, h)[1] / signal.welch(x)[1]", x, y);
  check_same(cf::frequency_response(x, y, {}, cf::Estimator::h2).values,
             "signal.welch(h)[1] / signal.csd(h, x)[1]", x, y);
}

TEST_CASE_TEMPLATE("the analytic signal and resampling are SciPy's", T, float, double, c64) {
  for (const int n : {1, 2, 30, 31}) {
    const std::vector x = noise<T>(n);
    if constexpr (std::is_arithmetic_v<T>) {
      check_same(cf::hilbert(x), "signal.hilbert(x)", x);
      check_same(cf::envelope(x), "abs(signal.hilbert(x))", x);
    }
    for (const int length : {1, 12, 13, 30, 50, 51}) {
      check_same(cf::resample(x, length), text("signal.resample(x, ", length, ")"), x);
    }
  }
}

TEST_CASE_TEMPLATE("the envelope of a band is SciPy's", T, double, c128) {
  if (!holds("hasattr(signal, 'envelope')")) return skip("this SciPy has no envelope");
  const std::vector x = noise<T>(100);
  check_same(cf::envelope(x, {.sample_rate = 50, .band = cf::Band{5, 15}}),
             "signal.envelope(x, (10, 31), residual=None)", x);
  if constexpr (std::is_same_v<T, c128>) {
    check_same(cf::envelope(x, {.band = cf::Band{-0.5, 0}}),
               "signal.envelope(x, (-50, 1), residual=None)", x);
  }
}

TEST_CASE("an STFT can be set to the frames and values of torch.stft and librosa") {
  for (const auto& [edges, mode] :
       {std::pair{cf::Edges::reflect, "reflect"}, {cf::Edges::zeros, "constant"}}) {
    for (const int n : {1000, 1008}) {
      cf::StftSettings settings{.segment = 64,
                                .scaling = cf::Scaling::none,
                                .edges = edges,
                                .hop = 16,
                                .whole_segments = true};
      const std::string bins =
          text("fft.rfft(numpy.lib.stride_tricks.sliding_window_view(numpy.pad(x, 32, '", mode,
               "'), 64)[::16] * signal.get_window('hann', 64))");
      check_plan<double, c128>(cf::Stft<double>({{n}}, settings), bins);
      settings.output = cf::Output::decibel;
      settings.decibel_floor = 0;
      check_plan<double, double>(cf::Stft<double, double>({{n}}, settings),
                                 "20 * numpy.log10(numpy.maximum(abs(" + bins + "), 1))");
    }
  }
  check_plan<double, c128>(cf::Stft<double>({{1000}}, {.edges = cf::Edges::reflect}),
                           "signal.stft(x, boundary='even')[2].T");
}

TEST_CASE_TEMPLATE("the STFT and its inverse are SciPy's", T, float, double, c64) {
  using Bin = std::complex<Real<T>>;
  const std::string sides = std::is_same_v<T, Bin> ? "input_onesided=False" : "";
  const cf::Stft<T> usual({{1000}});
  check_plan<T, Bin>(usual, "signal.stft(x)[2].T");
  check_plan<Bin, T>(usual.inverse(), text("signal.istft(x.T, ", sides, ")[1][:1000]"));

  const cf::Stft<T> stft({{2, 300}}, {.sample_rate = 8,
                                      .segment = 40,
                                      .overlap = 30,
                                      .scaling = cf::Scaling::density,
                                      .fft_length = 64});
  const std::string settings = "8, nperseg=40, noverlap=30, scaling='psd', nfft=64, ";
  check_plan<T, Bin>(stft, text("signal.stft(x, ", settings, ")[2].swapaxes(1, 2)"));
  check_plan<Bin, T>(stft.inverse(),
                     text("signal.istft(x.swapaxes(1, 2), ", settings, sides, ")[1]"));
}

TEST_CASE("a spectrogram and its times are SciPy's") {
  const cf::Stft<double, double> stft({{1000}},
                                      {.sample_rate = 50, .segment = 64, .edges = cf::Edges::none});
  const std::string call =
      "signal.spectrogram(x, 50, 'hann', 64, 32, detrend=False, scaling='spectrum')";
  check_plan<double, double>(stft, call + "[2].T");
  const cf::Segmentation axes = stft.segmentation();
  check_same(std::vector{axes.first_time, axes.first_time + axes.time_step}, call + "[1][:2]",
             noise<double>(1000));
}

TEST_CASE_TEMPLATE("convolution and correlation are SciPy's in each mode", T, float, double, c64) {
  for (std::size_t i = 0; i < modes.size(); ++i) {
    const auto mode = static_cast<cf::Mode>(i);
    const std::string ending = text(", '", modes[i], "', 'direct')");
    for (const auto& [samples, taps] : {std::pair{50, 7}, {50, 8}, {5, 12}, {5000, 33}}) {
      const std::vector x = noise<T>(samples);
      const std::vector h = noise<T>(taps);
      check_same(cf::convolve(x, h, mode), "signal.convolve(x, h" + ending, x, h);
      check_same(cf::correlate(x, h, mode), "signal.correlate(x, h" + ending, x, h);
    }
    const std::vector h = noise<T>(12);
    check_plan<T, T>(cf::Convolver<T>({{9, 14}}, h, {.mode = mode, .kernel_shape = {3, 4}}),
                     "signal.convolve(x, h.reshape(3, 4)" + ending, h);
  }
}
