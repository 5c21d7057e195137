#include <cmath>
#include <numbers>

#include "core/system/host.hpp"
#include "spectral/segments.hpp"

namespace crossfft::spectral {
namespace {

std::vector<double> cosine_terms(std::int64_t code) {
  switch (code) {
    case Window::hann: return {0.5, -0.5};
    case Window::hamming: return {0.54, -0.46};
    case Window::blackman: return {0.42, -0.5, 0.08};
    case Window::flat_top: return {0.21557895, -0.41663158, 0.277263158, -0.083578947, 0.006947368};
    default: return {1};
  }
}

}  // namespace

std::vector<double> window_values(const WindowShape& shape, Index length) {
  if (shape.code == detail::custom_window) return shape.custom;
  if (length == 1) return {1};
  constexpr Index copies = 3;  // as it is, and as the table of complex samples
  core::require_host_memory(copies * length * Index{sizeof(double)}, "the window");
  const std::vector<double> terms = cosine_terms(shape.code);
  const double peak = std::cyl_bessel_i(0, shape.beta);
  std::vector<double> values(length);
  for (Index i = 0; i <= length / 2; ++i) {
    const double part = static_cast<double>(i) / static_cast<double>(length);
    double value = 0;
    for (std::size_t k = 0; k < terms.size(); ++k) {
      value += terms[k] * std::cos(static_cast<double>(k) * 2 * std::numbers::pi * part);
    }
    if (shape.code == detail::kaiser_window) {
      value = std::cyl_bessel_i(0, 2 * shape.beta * std::sqrt(part * (1 - part))) / peak;
    }
    values[i] = values[(length - i) % length] = value;
  }
  return values;
}

}  // namespace crossfft::spectral
