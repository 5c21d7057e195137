#include "spectral/window.hpp"

#include <cmath>
#include <numbers>

namespace crossfft::spectral {
namespace {

std::vector<double> cosine_terms(Window window) {
  switch (window) {
    case Window::hann: return {0.5, -0.5};
    case Window::hamming: return {0.54, -0.46};
    case Window::blackman: return {0.42, -0.5, 0.08};
    case Window::flat_top: return {0.21557895, -0.41663158, 0.277263158, -0.083578947, 0.006947368};
    default: return {1};
  }
}

}  // namespace

std::vector<double> window_values(Window window, core::Index length) {
  if (length == 1) return {1};
  const std::vector<double> terms = cosine_terms(window);
  std::vector<double> values(length);
  for (core::Index i = 0; i < length; ++i) {
    const double angle =
        2 * std::numbers::pi * static_cast<double>(i) / static_cast<double>(length);
    for (std::size_t k = 0; k < terms.size(); ++k) {
      values[i] += terms[k] * std::cos(static_cast<double>(k) * angle);
    }
  }
  return values;
}

}  // namespace crossfft::spectral
