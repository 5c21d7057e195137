// Range bins of 11 chirps of 16 samples, straight from a converter's separate I and Q arrays.
#include <crossfft/crossfft.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

int main() {
  constexpr std::size_t frames = 11;
  constexpr std::size_t points = 16;
  // A target that moves one range bin further with each chirp.
  std::vector<std::int16_t> i(frames * points);
  std::vector<std::int16_t> q(frames * points);
  for (std::size_t j = 0; j < i.size(); ++j) {
    const std::size_t frame = j / points;
    const auto echo =
        std::polar(1000.0, 2 * std::numbers::pi * static_cast<double>(frame * j) / points);
    i[j] = static_cast<std::int16_t>(std::lround(echo.real()));
    q[j] = static_cast<std::int16_t>(std::lround(echo.imag()));
  }

  const cf::Plan<cf::Split<std::int16_t>, cf::Split<float>> to_range(
      {.shape = {frames, points}, .axes = {1}});
  std::vector<float> re(i.size());
  std::vector<float> im(i.size());
  to_range.execute({i, q}, {re, im});

  bool all_right = true;
  for (std::size_t frame = 0; frame < frames; ++frame) {
    const float amplitude =
        std::hypot(re[frame * points + frame], im[frame * points + frame]) / points;
    std::cout << "chirp " << frame << ": amplitude " << amplitude << " in range bin " << frame
              << '\n';
    all_right = all_right && std::abs(amplitude - 1000) < 1;
  }

  // int16 is an input type only, so the way back is a plan of its own.
  const cf::Plan<cf::Split<float>> back({.shape = {frames, points},
                                         .axes = {1},
                                         .direction = cf::Direction::inverse,
                                         .in_place = true});
  back.execute({re, im});
  for (std::size_t j = 0; j < i.size(); ++j) {
    all_right = all_right && std::lround(re[j]) == i[j] && std::lround(im[j]) == q[j];
  }
  std::cout << (all_right ? "the samples came back\n" : "the samples differ\n");
  return all_right ? 0 : 1;
}
