// Takes mains hum out of a real signal: to the spectrum, clear one bin, and back.
#include <crossfft/crossfft.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

int main() {
  constexpr int n = 1000;  // one second, so that bin k is k Hz
  const auto tone = [](int hertz, int j) { return std::sin(2 * std::numbers::pi * hertz * j / n); };
  std::vector<double> signal(n);
  for (int j = 0; j < n; ++j) signal[j] = tone(7, j) + 3 * tone(50, j);

  const cf::Plan<double, std::complex<double>> forward({.shape = {n}});
  const cf::Plan<std::complex<double>, double> back = forward.inverse();
  std::vector<std::complex<double>> bins(forward.output_size());  // n/2 + 1
  forward.execute(signal, bins);
  bins[50] = 0;
  back.execute(bins, signal);

  double error = 0;
  for (int j = 0; j < n; ++j) error += std::abs(signal[j] - tone(7, j)) / n;
  std::cout << "the 7 Hz tone is left, with a mean error of " << error << '\n';
  return error < 1e-12 ? 0 : 1;
}
