// A range-Doppler map for each antenna of an FMCW radar, from its int16 samples. The windows let a
// weak target show beside a strong one. The maps stay on the GPU if there is one.
#include <crossfft/spectral.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

namespace {

constexpr int antennas = 4;
constexpr int chirps = 64;
constexpr int samples = 256;

struct Target {
  double range, doppler;  ///< in bins
  double amplitude;
};
constexpr Target strong{40.5, 5.5, 20000};
constexpr Target weak{60, -12, 20};

std::vector<cf::ComplexInt16> recorded() {
  std::vector<cf::ComplexInt16> adc;
  for (int j = 0; j < antennas * chirps * samples; ++j) {
    const int antenna = j / samples / chirps;
    const int chirp = j / samples % chirps;
    std::complex<double> echo;
    for (const Target& target : {strong, weak}) {
      const double turns =
          target.range * (j % samples) / samples + target.doppler * chirp / chirps + 0.2 * antenna;
      echo += std::polar(target.amplitude, 2 * std::numbers::pi * turns);
    }
    adc.push_back({static_cast<std::int16_t>(std::lround(echo.real())),
                   static_cast<std::int16_t>(std::lround(echo.imag()))});
  }
  return adc;
}

}  // namespace

int main() {
  const cf::Memory memory = cf::device_if_available();
  const cf::Window hann = cf::Window::hann;
  const cf::Plan<cf::ComplexInt16, std::complex<float>> to_maps(
      {.shape = {antennas, chirps, samples},
       .axes = {1, 2},
       .norm = cf::Norm::forward,
       .in_weights = cf::Weights::per_axis(hann.values(chirps), hann.values(samples))},
      {.memory = memory});

  cf::Buffer<cf::ComplexInt16> cube(to_maps.input_size(), memory);
  cf::Buffer<std::complex<float>> bins(to_maps.output_size(), memory);
  cf::Buffer<std::complex<float>> maps(bins.size(), memory);
  cf::copy(recorded(), cube);
  to_maps.execute(cube, bins);
  cf::fftshift(bins, maps, to_maps.output_shape(), {1});  // zero speed in the middle

  bool all_right = true;
  const auto cell = static_cast<int>((chirps / 2.0 + weak.doppler) * samples + weak.range);
  for (int antenna = 0; antenna < antennas; ++antenna) {
    std::vector<std::complex<float>> found(1);
    cf::copy(maps.view().subview(antenna * chirps * samples + cell, 1), found);
    const float amplitude = 4 * std::abs(found[0]);  // each Hann window halves it
    std::cout << "antenna " << antenna << ": the weak target has amplitude " << amplitude << '\n';
    all_right = all_right && std::abs(amplitude - weak.amplitude) < 0.1;
  }
  return all_right ? 0 : 1;
}
