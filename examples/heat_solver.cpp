// Solves du/dt = laplacian(u) - u on a periodic square. The field stays on the GPU if
// there is one: each time step is a filter, which diffuses it, and a product, which cools it.
#include <crossfft/crossfft.hpp>
#include <iostream>
#include <numbers>

namespace cf = crossfft;

int main() {
  constexpr int n = 512;
  constexpr int steps = 50;
  constexpr float step_time = 0.002F;
  const cf::Memory memory = cf::device_if_available();

  // In each step, the wave of wavenumber k decays by exp(-k^2 dt).
  std::vector<double> damping;
  for (const double ky : cf::fftfreq(n, 1.0 / n)) {
    for (const double kx : cf::rfftfreq(n, 1.0 / n)) {
      damping.push_back(std::exp(-step_time * (kx * kx + ky * ky)));
    }
  }
  const cf::Filter<float> diffuse({.shape = {n, n}, .in_place = true}, damping, {.memory = memory});

  const auto wave = [](int j) {
    return std::cos(2 * std::numbers::pi * (2 * (j % n) + 3 * (j / n % n)) / n);
  };
  std::vector<float> values(diffuse.input_size());
  for (int j = 0; j < n * n; ++j) values[j] = static_cast<float>(wave(j));
  cf::Buffer<float> field(values.size(), memory);
  cf::copy(values, field);

  for (int step = 0; step < steps; ++step) {
    diffuse.execute(field);
    cf::multiply(field, std::exp(-step_time));
  }

  cf::copy(field, values);
  const double decay = std::exp(-(2 * 2 + 3 * 3 + 1) * steps * step_time);
  double error = 0;
  for (int j = 0; j < n * n; ++j) error += std::abs(values[j] - decay * wave(j)) / (n * n);
  std::cout << "in " << to_string(memory) << " memory, the wave has decayed to " << values[0]
            << " (exactly " << decay << "), with a mean error of " << error << '\n';
  return error < 1e-5 ? 0 : 1;
}
