#include <crossfft/spectral.hpp>
#include <numbers>
#include <numeric>

#include "tests/support/check.hpp"
#include "tests/support/reference.hpp"

using namespace testing;
using doctest::Approx;

namespace {

constexpr double turn = 2 * std::numbers::pi;

/// Two-sided, with a Hann window and each segment's mean removed.
std::vector<double> direct_welch(const std::vector<c128>& x, Index segment, Index hop,
                                 double rate) {
  std::vector<double> power(segment);
  const Index count = (std::ssize(x) - segment) / hop + 1;
  for (Index start = 0; start < count * hop; start += hop) {
    Values frame(x.begin() + start, x.begin() + start + segment);
    const Exact mean =
        std::accumulate(frame.begin(), frame.end(), Exact{}) / static_cast<long double>(segment);
    for (Index j = 0; j < segment; ++j) {
      frame[j] =
          (frame[j] - mean) *
          (0.5L - 0.5L * std::cos(turn * static_cast<double>(j) / static_cast<double>(segment)));
    }
    frame = direct_dft(frame);
    for (Index k = 0; k < segment; ++k) {
      power[k] += static_cast<double>(std::norm(frame[k])) /
                  (rate * 0.375 * static_cast<double>(segment * count));
    }
  }
  return power;
}

}  // namespace

TEST_CASE("welch matches the direct sums, for real and complex samples") {
  std::vector<c128> iq(1000);
  std::vector<double> real(1000);
  for (std::size_t j = 0; j < iq.size(); ++j) iq[j] = {real[j] = 3 + std::sin(j * j), std::cos(j)};
  const cf::WelchSettings settings{.sample_rate = 50, .segment = 63, .overlap = 20};

  const cf::Spectrum two_sided = cf::welch(iq, settings);
  const std::vector<double> expected = direct_welch(iq, 63, 43, 50);
  for (std::size_t k = 0; k < 63; ++k) {
    CHECK(two_sided.power[k] / expected[k] == Approx(1).epsilon(1e-10));
  }
  CHECK(two_sided.frequencies[62] == Approx(-50.0 / 63));
  CHECK(two_sided.segments == 22);

  const cf::Spectrum one_sided = cf::welch(real, settings);
  const std::vector<double> both_sides = direct_welch({real.begin(), real.end()}, 63, 43, 50);
  REQUIRE(one_sided.power.size() == 32);
  for (std::size_t k = 0; k < 32; ++k) {
    CHECK(one_sided.power[k] / both_sides[k] == Approx(k == 0 ? 1 : 2).epsilon(1e-10));
  }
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
