// Blurs images as a moving camera would, and restores them with a Wiener filter. One plan does
// both, with its response replaced in between. The images stay on the GPU if there is one.
#include <crossfft/crossfft.hpp>
#include <iostream>

namespace cf = crossfft;

int main() {
  constexpr int frames = 3;
  constexpr int rows = 270;
  constexpr int columns = 480;
  const cf::Memory memory = cf::device_if_available();

  // Chessboards, with finer squares in the earlier frames.
  std::vector<float> sharp;
  for (int j = 0; j < frames * rows * columns; ++j) {
    const int square = 10 * (1 + j / columns / rows);
    sharp.push_back(static_cast<float>((j % columns / square + j / columns % rows / square) % 2));
  }
  const auto error_of = [&](const cf::Buffer<float>& images) {
    std::vector<float> values(images.size());
    cf::copy(images, values);
    double squares = 0;
    for (std::size_t j = 0; j < values.size(); ++j) squares += std::pow(values[j] - sharp[j], 2);
    return std::sqrt(squares / static_cast<double>(values.size()));
  };

  // A point of light leaves a diagonal streak. Its spectrum is the blur's response.
  constexpr int streak = 7;
  std::vector<float> point_spread(std::size_t{streak} * streak);
  for (int j = 0; j < streak; ++j) point_spread[j * streak + j] = 1.F / streak;
  const cf::Plan<float, std::complex<float>> to_bins(
      {.shape = {rows, columns}, .in_shape = {streak, streak}});
  std::vector<std::complex<float>> response(to_bins.output_size());
  to_bins.execute(point_spread, response);

  cf::Filter<float> filter({.shape = {frames, rows, columns}, .axes = {1, 2}, .in_place = true},
                           response, {.memory = memory});
  cf::Buffer<float> images(sharp.size(), memory);
  cf::copy(sharp, images);
  filter.execute(images);
  const double blurred = error_of(images);

  constexpr float noise_to_signal = 1e-6F;
  for (std::complex<float>& h : response) h = std::conj(h) / (std::norm(h) + noise_to_signal);
  filter.set_response(response);
  filter.execute(images);
  const double restored = error_of(images);

  std::cout << "in " << to_string(memory) << " memory, the RMS error is " << blurred
            << " when blurred, and " << restored << " when restored\n";
  return restored < blurred / 20 ? 0 : 1;
}
