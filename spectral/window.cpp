#include <cmath>
#include <numbers>

#include "core/system/failure.hpp"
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

WindowShape read_window(const detail::WindowRecord& record) {
  constexpr double most_beta = 700;  // past which the Bessel function overflows
  if (record.code < detail::kaiser_window || record.code > Window::flat_top) {
    core::refuse("window is ", record.code, ", which names no window");
  }
  if (!(record.beta >= 0 && record.beta <= most_beta)) {
    core::refuse("the Kaiser window's beta is ", record.beta, ", but must be from 0 to ",
                 most_beta);
  }
  WindowShape shape{record.code, record.beta, {record.values, record.values + record.count}};
  if (record.code == detail::custom_window && shape.custom.empty()) {
    core::refuse("the custom window is empty, but needs at least 1 value");
  }
  for (const double value : shape.custom) {
    if (!std::isfinite(value)) {
      core::refuse("the custom window holds ", value, ", but must be finite");
    }
  }
  return shape;
}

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

std::vector<double> crossfft::detail::window_values(const WindowRecord& window,
                                                    std::int64_t length) {
  const spectral::WindowShape shape = spectral::read_window(window);
  if (length < 1) core::refuse("the window's length is ", length, ", but must be at least 1");
  if (!shape.custom.empty() && length != std::ssize(shape.custom)) {
    core::refuse("the custom window has ", shape.custom.size(), " values, not ", length);
  }
  return spectral::window_values(shape, core::checked_count({length}, "the window's length"));
}
