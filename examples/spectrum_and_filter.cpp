// Finds mains hum in a recording, and filters it out as the samples come in blocks.
#include <algorithm>
#include <crossfft/spectral.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

namespace {

constexpr double rate = 8000;

double strongest_frequency(const std::vector<float>& signal) {
  const cf::Spectrum psd = cf::welch(signal, {.sample_rate = rate, .segment = 800});
  return psd.frequencies[std::max_element(psd.power.begin(), psd.power.end()) - psd.power.begin()];
}

}  // namespace

int main() {
  std::vector<float> recording(80000);
  for (std::size_t j = 0; j < recording.size(); ++j) {
    const double angle = 2 * std::numbers::pi * static_cast<double>(j) / rate;
    recording[j] = static_cast<float>(std::sin(50 * angle) + 0.1 * std::sin(430 * angle));
  }
  const double hum = strongest_frequency(recording);

  // Subtracting the signal of one period before cancels the hum and all its harmonics.
  std::vector<float> comb(std::lround(rate / hum) + 1);
  comb.front() = 0.5F;
  comb.back() = -0.5F;
  cf::ConvolverStream<float> filter(1, comb, {.mode = cf::Mode::valid});
  std::vector<float> clean;
  for (std::size_t start = 0; start < recording.size(); start += 1000) {
    const std::vector<float> block = filter.push(cf::on_host(&recording[start], 1000));
    clean.insert(clean.end(), block.begin(), block.end());
  }

  const double tone = strongest_frequency(clean);
  std::cout << "hum at " << hum << " Hz hid a tone at " << tone << " Hz\n";
  return std::lround(hum) == 50 && std::lround(tone) == 430 ? 0 : 1;
}
