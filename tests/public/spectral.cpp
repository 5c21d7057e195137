#include <malloc.h>

#include <crossfft/spectral.hpp>
#include <numbers>
#include <numeric>

#include "tests/support/check.hpp"

using namespace testing;
using doctest::Approx;

namespace {

constexpr double turn = 2 * std::numbers::pi;

}  // namespace

TEST_CASE("a kept plan serves only the settings and the kernel that it was made for") {
  const std::vector<double> x{1, 2, 1, -1, 1.5};
  CHECK(cf::welch(x).power[1] == Approx(2 * cf::welch(x, {.sample_rate = 2}).power[1]));
  for (const double first : {1.0, 2.0}) {
    CHECK(cf::convolve(x, std::vector{first, 0.0})[1] == Approx(2 * first));
    CHECK(cf::correlate(x, std::vector{first, 0.0})[1] == Approx(first));
  }
}

TEST_CASE("mode same crops an even kernel as SciPy does, and types combine as NumPy's do") {
  const std::vector<float> same = cf::convolve(std::vector<std::int16_t>{1, 2, 3, 4, 5},
                                               std::vector<float>{1, 10}, cf::Mode::same);
  for (std::size_t j = 0; const double y : {1, 12, 23, 34, 45}) CHECK(same[j++] == Approx(y));
  const std::vector<c128> mixed =
      cf::correlate(std::vector<c64>{{1, 2}, {3, 4}}, std::vector<c128>{{0, 1}}, cf::Mode::valid);
  CHECK(std::abs(mixed[1] - c128(4, -3)) < 1e-14);
}

TEST_CASE("the Nyquist bin is not doubled") {
  std::vector<float> tones(100);
  for (int j = 0; j < 100; ++j) {
    tones[j] = static_cast<float>(4 * std::cos(turn * 0.4 * j) + 4 * std::cos(turn * 0.5 * j));
  }
  const cf::Spectrum spectrum =
      cf::welch(tones, {.sample_rate = 10, .window = cf::Window::rectangular});
  CHECK(spectrum.power[40] == Approx(80));
  CHECK(spectrum.power[50] == Approx(160));
  CHECK(std::accumulate(spectrum.power.begin(), spectrum.power.end(), 0.0) * 0.1 == Approx(24));
}

TEST_CASE("DC reads zero only because the mean is removed") {
  const std::vector<double> x{1, 2, 1, -1, 1.5};
  const auto kept =
      cf::welch(x, {.window = cf::Window::rectangular, .detrend = cf::Detrend::none}).power;
  CHECK(kept[0] == Approx(4.05));
  CHECK(kept[1] == Approx(2.82361));
  CHECK(kept[2] == Approx(2.37639));
  CHECK(cf::welch(x, {.window = cf::Window::rectangular}).power[0] == Approx(0));
}

TEST_CASE("under spectrum scaling every window reads a tone's mean square, over many blocks") {
  std::vector<std::int16_t> tone(2300000);
  for (std::size_t j = 0; j < tone.size(); j += 2) tone[j] = j % 4 == 0 ? 100 : -100;
  for (const cf::Window window :
       {cf::Window::hamming, cf::Window::blackman, cf::Window::flat_top}) {
    CHECK(cf::welch(tone, {.window = window, .scaling = cf::Scaling::spectrum}).power[64] ==
          Approx(5000));
  }
}

TEST_CASE("welch refuses settings that describe no spectrum") {
  const std::vector<float> x(10);
  check_refused("empty", [] { cf::welch(std::vector<float>{}); });
  check_refused("sample_rate is 0", [&] { cf::welch(x, {.sample_rate = 0}); });
  check_refused("segment is 0", [&] { cf::welch(x, {.segment = 0}); });
  check_refused("overlap is 4", [&] { cf::welch(x, {.segment = 4, .overlap = 4}); });
}

TEST_CASE("a window whose sum is 0 but for rounding cannot scale a spectrum") {
  for (const int length : {16, 1000}) {
    for (const bool in_floats : {false, true}) {
      std::vector<double> sine(length);
      for (int j = 0; j < length; ++j) {
        const double phase = turn * (j + 0.5) / length;
        sine[j] = in_floats ? std::sin(static_cast<float>(phase)) : std::sin(phase);
      }
      const auto plan = [&](cf::Scaling scaling) {
        cf::Welch<float>({{1000}}, {.window = cf::Window::custom(sine), .scaling = scaling});
      };
      check_refused("gain is 0", [&] { plan(cf::Scaling::spectrum); });
      CHECK_NOTHROW(plan(cf::Scaling::density));
      sine[0] += 0.01;
      CHECK_NOTHROW(plan(cf::Scaling::spectrum));
    }
  }
}

TEST_CASE("an inverse STFT names the samples that it cannot restore, and restores the others") {
  const auto lost_under = [](const cf::StftSettings& settings) {
    const cf::Stft<double> stft({{4096}}, settings);
    std::vector<c128> bins(stft.output_size());
    stft.execute(std::vector<double>(4096, 1), bins);
    const cf::InverseStft<double> inverse = stft.inverse();
    std::vector<double> back(inverse.output_size());
    inverse.execute(bins, back);
    std::vector<std::int64_t> wrong;
    for (std::int64_t j = 0; j < std::ssize(back); ++j) {
      if (std::abs(back[j] - 1) > 1e-9) wrong.push_back(j);
    }
    CHECK(inverse.lost_samples() == wrong);
    cf::InverseStftStream<double> stream(1, settings);
    stream.push(bins);
    CHECK(stream.lost_samples() == wrong);
    return wrong;
  };
  CHECK(lost_under({.segment = 2048, .overlap = 1536, .edges = cf::Edges::none}) ==
        cf::Extents{0, 1, 2, 4094, 4095});
  CHECK(lost_under({.segment = 64, .edges = cf::Edges::none}) == cf::Extents{0});
  CHECK(
      lost_under({.segment = 64, .window = cf::Window::hamming, .edges = cf::Edges::none}).empty());
  CHECK(lost_under({.segment = 2048, .overlap = 1536}).empty());
  CHECK(lost_under({.window = cf::Window::custom({0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1})})
            .empty());
}

TEST_CASE("plans and streams refuse what has no meaning, and name the cause") {
  const std::vector<float> taps(6);
  check_refused("rank 9", [] { cf::Welch<float>({std::vector<std::int64_t>(9, 2)}); });
  check_refused("fft_length is 100", [] { cf::Welch<float>({{999}}, {.fft_length = 100}); });
  check_refused("beta is -1",
                [] { cf::Welch<float>({{999}}, {.window = cf::Window::kaiser(-1)}); });
  check_refused("gain is 0", [] {
    cf::Welch<float>({{9}}, {.window = cf::Window::custom({0, 0})});
  });
  check_refused("only 1 samples", [] {
    cf::Welch<float>({{1}}, {.window = cf::Window::custom({1, 1})});
  });
  check_refused("overlap; each", [] {
    cf::Welch<float>({.shape = {2, 999}, .out_strides = {1, 1}});
  });
  check_refused("must fit", [] { cf::Stft<float>({{9}}, {.edges = cf::Edges::none}); });
  check_refused("output is real", [] { cf::Stft<float>({{999}}, {.output = cf::Output::power}); });
  check_refused("no inverse", [] { cf::Stft<float>({{999}}, {.overlap = 0}).inverse(); });
  check_refused("has 6 taps", [&] {
    cf::Convolver<float>({{9, 9}}, taps, {.kernel_shape = {2, 2}});
  });
  check_refused("fits within", [&] {
    cf::Convolver<float>({{9, 2}}, taps, {cf::Mode::valid, false, {2, 3}});
  });
  check_refused("the kernel is empty", [&] { cf::convolve(taps, std::vector<float>{}); });
  check_refused("multiple of 4", [&] { cf::StftStream<float>(4).push(taps); });
  check_refused("channels is 0", [] { cf::WelchStream<float>(0); });
  check_refused("stream is empty", [] { cf::WelchStream<float>(1).spectrum(); });
  check_refused("holds 6 elements", [&] {
    std::vector<float> out(129);
    cf::Welch<float>({{999}}).execute(taps, out);
  });
  check_refused("2^48", [] { cf::Stft<float>({{1LL << 40}}, {.segment = 4096, .overlap = 4095}); });
  check_error(cf::Errc::out_of_memory, "window",
              [] { cf::Stft<float>({{9}}, {.segment = 1LL << 44}); });
  CHECK(cf::Welch<float>({{0, 999}}).output_size() == 0);
}

TEST_CASE("so do those of two signals, of a whole signal and of real time") {
  std::vector<float> x(600);
  const std::vector<float> y(500);
  constexpr auto median = cf::Average::median;
  check_refused("y has 500", [&] { cf::csd(x, y); });
  check_refused("y holds 500", [&] {
    std::vector<float> out(129);
    cf::Coherence<float>({{600}}).execute(x, y, out);
  });
  check_refused("ratios of means", [&] { cf::coherence(x, x, {.average = median}); });
  check_refused("average is max", [&] { cf::csd(x, x, {.average = cf::Average::max}); });
  check_refused("a stream keeps none", [&] { cf::WelchStream<float>(1, {.average = median}); });
  check_refused("a stream keeps none", [&] { cf::CrossStream<float>({.average = median}); });
  check_refused("half the sample_rate", [&] { cf::envelope(x, {.band = cf::Band{0.2, 0.6}}); });
  check_refused("must rise", [&] { cf::envelope(x, {.band = cf::Band{NAN, 0.2}}); });
  check_refused("holds none", [&] { cf::envelope(y, {.band = cf::Band{0.1001, 0.1002}}); });
  check_refused("empty", [] { cf::hilbert(std::vector<float>{}); });
  check_refused("length is 0", [&] { cf::resample(x, 0); });
  CHECK(cf::Stft<float>({{1000}}, {.segment = 16, .hop = 1LL << 40}).output_size() == 18);
  check_refused("set one", [] { cf::Stft<float>({{999}}, {.overlap = 1, .hop = 1}); });
  check_refused("hop is -1", [] { cf::Stft<float>({{999}}, {.hop = -1}); });
  check_refused("hop is 300", [] { cf::Stft<float>({{999}}, {.hop = 300}).inverse(); });
  check_refused("half a segment", [] { cf::Stft<float>({{128}}, {.edges = cf::Edges::reflect}); });
  check_refused("not Output::decibel",
                [] { cf::Stft<float, float>({{999}}, {.decibel_floor = 0}); });
  CHECK(cf::Envelope<float>({{3, 0, 999}}).output_size() == 0);

  cf::ConvolverStream<float> filter(2, y);
  check_refused("largest_block is 0", [&] { filter.prepare(0); });
  check_refused("out holds 10", [&] { filter.push_into(y, std::span(x).first(10)); });
  check_refused("overlap",
                [&] { filter.push_into(std::span(x).first(64), std::span(x).subspan(2)); });
  filter.push(y);
  check_refused("250 samples already", [&] { filter.prepare(64); });
}

TEST_CASE("a unit cosine reads as the manual says under each scaling") {
  std::vector<double> cosine(64);
  for (int j = 0; j < 64; ++j) cosine[j] = std::cos(turn * j / 4);
  const auto reads = [&](cf::Scaling scaling, cf::Output output) {
    const cf::Stft<double, double> stft({{64}}, {.sample_rate = 10,
                                                 .segment = 64,
                                                 .scaling = scaling,
                                                 .edges = cf::Edges::none,
                                                 .output = output});
    std::vector<double> levels(33);
    stft.execute(cosine, levels);
    return levels[16];
  };
  const double noise_bandwidth = 1.5 * 10 / 64;
  CHECK(reads(cf::Scaling::spectrum, cf::Output::magnitude) == Approx(0.5));
  CHECK(reads(cf::Scaling::spectrum, cf::Output::power) == Approx(0.5));
  CHECK(reads(cf::Scaling::spectrum, cf::Output::decibel) == Approx(-3.0103));
  CHECK(reads(cf::Scaling::density, cf::Output::magnitude) ==
        Approx(0.5 / std::sqrt(noise_bandwidth)));
  CHECK(reads(cf::Scaling::density, cf::Output::power) == Approx(0.5 / noise_bandwidth));
  CHECK(reads(cf::Scaling::none, cf::Output::magnitude) == Approx(16));
  CHECK(reads(cf::Scaling::none, cf::Output::power) == Approx(256));
}

TEST_CASE("a stream of two signals finds the gain and the delay between them") {
  std::vector<double> pairs(2 * 64 * 20);
  for (std::size_t j = 0; j < pairs.size(); j += 2) {
    pairs[j] = std::cos(turn * static_cast<double>(j) / 16);
    pairs[j + 1] = 3 * std::sin(turn * static_cast<double>(j) / 16);
  }
  cf::CrossStream<double> stream({.segment = 64});
  stream.push(pairs);
  CHECK(stream.coherence().values[8] == Approx(1));
  for (const auto estimator : {cf::Estimator::h1, cf::Estimator::h2}) {
    CHECK(std::abs(stream.frequency_response(estimator).values[8] - c128(0, -3)) < 1e-12);
  }
}

TEST_CASE("a prepared filter works in place, gives complex outputs, and outlives a NaN") {
  std::vector<float> echo(3000);
  echo[0] = echo[2999] = 1;
  cf::ConvolverStream<float> filter(1, echo);
  filter.prepare(48);
  std::vector<float> block;
  for (int i = 0; i < 200; ++i) {
    block.assign(48, i == 3 ? NAN : 1);
    CHECK(filter.push_into(block, block) == 48);
    if (i < 3) CHECK(block[47] == Approx(1));
  }
  CHECK(block[0] == Approx(2));
  CHECK(filter.decision().engine == "simd");

  cf::ConvolverStream<float, c64> turning(1, std::vector<c64>{{0, 1}});
  turning.prepare(1);
  CHECK(std::abs(turning.push(block)[5] - c64(0, 2)) < 1e-5);
}

TEST_CASE("a stream's memory does not grow with the signal") {
  if (sanitized) return skip("sanitizers replace the allocator that is asked");
  const auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const std::vector<float> ones(50000, 1);
  const cf::Options on_cpu{.policy = cf::Policy::cpu()};
  cf::WelchStream<float> welch(1, {}, on_cpu);
  cf::StftStream<float> stft(1, {}, on_cpu);
  cf::InverseStftStream<float> inverse(1, {}, on_cpu);
  cf::ConvolverStream<float> filter(1, std::vector<float>(100, 1), {}, on_cpu);
  std::size_t settled = 0;
  for (int block = 0; block < 400; ++block) {
    welch.push(ones);
    CHECK(filter.push(inverse.push(stft.push(ones))).back() == Approx(100));
    if (block == 40) settled = in_use();
  }
  CHECK(in_use() < settled + (1 << 20));
}
