// Transforms 64 real signals of 1024 samples that lie 2048 floats apart, without copying them.
#include <crossfft/crossfft.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

int main() {
  const cf::Plan<float, std::complex<float>> plan(
      {.shape = {64, 1024}, .axes = {1}, .in_strides = {2048, 1}},
      {.policy = cf::Policy::by_size()});
  std::vector<float> signals(plan.input_size());
  for (int channel = 0; channel < 64; ++channel) {
    for (int j = 0; j < 1024; ++j) {
      signals[channel * 2048 + j] =
          static_cast<float>(std::cos(2 * std::numbers::pi * (channel + 1) * j / 1024));
    }
  }

  std::vector<std::complex<float>> spectra(plan.output_size());  // 64 x 513
  plan.execute(signals, spectra);

  int found = 0;
  for (int channel = 0; channel < 64; ++channel) {
    found += std::abs(spectra[channel * 513 + channel + 1] - 512.0F) < 0.01 ? 1 : 0;
  }
  std::cout << found << " of 64 channels have their tone in its bin\n"
            << plan.decision().reason << '\n';
  return found == 64 ? 0 : 1;
}
