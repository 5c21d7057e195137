// A signal whose spectrum is known, so that a benchmark can check what it times.
#pragma once

#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <stdexcept>

#include "bench/support/job.hpp"

namespace bench {

constexpr Index tone_period = 8;
constexpr double tone_amplitude = 1000;
constexpr double tone_mean_square = tone_amplitude * tone_amplitude / 2;

/// With a little noise: the empty bins of a pure tone would have denormal powers, which are slow.
template <class T>
std::vector<T> tone(Index count) {
  std::array<double, tone_period> wave{};
  for (Index j = 0; j < tone_period; ++j) {
    wave[j] =
        tone_amplitude * std::cos(2 * std::numbers::pi * static_cast<double>(j) / tone_period);
  }
  std::vector<T> values(count);
  std::minstd_rand random;
  for (Index j = 0; j < count; ++j) {
    values[j] = static_cast<T>(wave[j % tone_period] + static_cast<double>(random() % 3) - 1);
  }
  return values;
}

constexpr double usual_tolerance = 1e-3;

inline void require(double found, double expected, double tolerance = usual_tolerance) {
  if (!(std::abs(found / expected - 1) < tolerance)) {
    throw std::runtime_error("a wrong result: " + std::to_string(found));
  }
}

}  // namespace bench
