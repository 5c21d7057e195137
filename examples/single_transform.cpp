// Finds the frequency of a complex tone.
#include <algorithm>
#include <crossfft/crossfft.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

int main() {
  constexpr int n = 1024;
  constexpr float sample_rate = 8192;
  std::vector<std::complex<float>> signal(n);
  for (int j = 0; j < n; ++j) {
    signal[j] = std::polar(
        1.0F, -2 * std::numbers::pi_v<float> * 440 * static_cast<float>(j) / sample_rate);
  }

  const cf::Plan<std::complex<float>> plan({.shape = {n}});
  std::vector<std::complex<float>> spectrum(plan.output_size());
  plan.execute(signal, spectrum);

  const auto peak = std::max_element(spectrum.begin(), spectrum.end(),
                                     [](auto a, auto b) { return std::abs(a) < std::abs(b); });
  const double frequency = cf::fftfreq(n, 1 / sample_rate)[peak - spectrum.begin()];
  std::cout << "a tone at " << frequency << " Hz, found on the " << to_string(plan.backend())
            << '\n';
  return frequency == -440 ? 0 : 1;
}
