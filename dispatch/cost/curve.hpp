#pragma once

#include <array>
#include <bit>
#include <functional>

#include "dispatch/profile/profile.hpp"

namespace crossfft::dispatch {

/// Seconds against bytes, sampled at every power of two so that reading it is quick.
class Curve {
 public:
  /// A size, located once for all the curves that are read there.
  struct Size {
    explicit Size(Index bytes)
        : octave(static_cast<std::size_t>(std::bit_width(static_cast<std::uint64_t>(bytes) | 1U)) -
                 1),
          beyond(static_cast<double>(bytes | 1) / static_cast<double>(Index{1} << octave) - 1) {}

    std::size_t octave;
    double beyond;
  };

  using Formula = std::function<double(double bytes)>;

  Curve() = default;
  explicit Curve(const Formula& formula);

  /// Level below the first size, and in proportion above the last.
  explicit Curve(const Series& series);
  /// Beyond the series' ends, it has the shape of `outside`.
  Curve(const Series& series, const Curve& outside);

  double operator()(Size size) const {
    return seconds_[size.octave] +
           (seconds_[size.octave + 1] - seconds_[size.octave]) * size.beyond;
  }
  double operator()(Index bytes) const { return (*this)(Size(bytes)); }

 private:
  std::array<double, 64> seconds_{};
};

}  // namespace crossfft::dispatch
