// The problems that are timed: all that tuning takes, and the few that show a machine's pace.
#pragma once

#include "dispatch/profile/profile.hpp"

namespace crossfft::dispatch {

constexpr Index row_length = 1024;
constexpr Index short_row_length = 16;
constexpr Index prime_row_length = 499;

/// Each is a batch, and then the lengths.
using Shapes = std::vector<core::Dims>;

Problem problem_of(const core::Dims& shape, core::Type type, core::Scalar precision,
                   Direction direction = Direction::natural, bool in_place = false);

Shapes singles_of(Family family);
/// Complex floats in rows of `length`, or at least 16 rows; 0: as one transform.
Shapes batches_of(Index length, Index least_bytes, Index most_bytes);

/// One point of a series: rows of complex floats.
struct Probe {
  Series::Key key;
  Index rows, length;

  Index bytes() const { return rows * length * 8; }
};

/// Arithmetic within the cores' caches.
Probe core_probe(int threads);
Probe launch_probe();
Probe one_way_probe();
Probe both_ways_probe();

}  // namespace crossfft::dispatch
