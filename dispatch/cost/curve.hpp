#pragma once

#include <array>
#include <bit>

#include "dispatch/profile/profile.hpp"

namespace crossfft::dispatch {

/// Seconds against bytes: a series, resampled at every power of two so that reading it is quick.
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

  Curve() = default;

  /// Level below the first size, and in proportion above the last. A `ragged` series, whose lengths
  /// suit the library by luck, is smoothed.
  Curve(const Series& series, bool ragged);

  /// The profile's curve of that key. Throws if there is none.
  Curve(const Profile& profile, const Series::Key& key);

  double operator()(Size size) const {
    return seconds_[size.octave] +
           (seconds_[size.octave + 1] - seconds_[size.octave]) * size.beyond;
  }
  double operator()(Index bytes) const { return (*this)(Size(bytes)); }

 private:
  std::array<double, 64> seconds_{};
};

}  // namespace crossfft::dispatch
