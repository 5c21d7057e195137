// Compares results with those of NumPy and SciPy, which run in another process.
#pragma once

#include <limits>
#include <random>
#include <sstream>
#include <vector>

#include "tests/support/check.hpp"

namespace testing {

/// Empty if Python has SciPy.
std::string why_no_scipy();

/// An array without its type. An empty shape is one axis.
struct Array {
  Array() = default;

  template <class T>
  Array(const std::vector<T>& elements, const cf::Extents& extents = {})
      : values(elements.begin(), elements.end()),
        shape(extents.empty() ? cf::Extents{elements.size()} : extents),
        is_real(std::is_arithmetic_v<T>),
        epsilon(std::numeric_limits<decltype(std::real(T{}))>::epsilon()) {}

  std::vector<c128> values;
  cf::Extents shape;
  bool is_real = true;
  double epsilon = 0;
};

/// Checks that `found` has the shape and, to rounding, the values of a Python expression, which may
/// name `numpy`, SciPy's `fft` and `signal`, `x` and the flat array `h`.
void check_same(const Array& found, const std::string& expression, const Array& x = {},
                const Array& h = {});

/// Whether a Python expression is true.
bool holds(const std::string& expression);

template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream all;
  (all << ... << parts);
  return all.str();
}

/// As a Python list.
std::string listed(const cf::Extents& extents);

/// Its mean is not zero, so that detrending shows.
template <class T>
std::vector<T> noise(std::size_t count) {
  std::mt19937_64 random(count);
  std::uniform_real_distribution<decltype(std::real(T{}))> draw(-1, 2);
  std::vector<T> values(count);
  for (T& value : values) {
    value = draw(random);
    if constexpr (!std::is_arithmetic_v<T>) value.imag(draw(random));
  }
  return values;
}

/// The same for what a plan makes of noise, which is `x`.
template <class In, class Out, class Plan>
void check_plan(const Plan& plan, const std::string& expression, const Array& h = {}) {
  const std::vector<In> x = noise<In>(plan.input_size());
  std::vector<Out> y(plan.output_size());
  plan.execute(x, y);
  check_same({y, plan.output_shape()}, expression, {x, plan.input_shape()}, h);
}

}  // namespace testing
