// The built-in figures: what a profile's series would be, as formulas. They were fitted on an H100
// and an H200 with 16 Xeon cores, and each engine states the cost of its own transforms on such a
// core.
#pragma once

#include "dispatch/profile/profile.hpp"

namespace crossfft::dispatch::built_in {

/// How many times as long things take as on that machine.
struct Pace {
  double core = 1;
  double launch = 1;     ///< of a GPU's kernel or copy
  double one_way = 1;    ///< across PCIe
  double both_ways = 1;  ///< with the two directions busy
};

/// Of the time that rows take from the second-level cache, if they are in the first.
constexpr double first_level_part = 0.65;

/// From 0 at `low` bytes to 1 at `high`, by octaves.
double ramp(double bytes, double low, double high);

/// Of arithmetic alone.
double speedup(int threads);
/// To hand work to the threads, and to wait for them.
double meeting_seconds(int threads);

/// A series of `rows` or `short_rows` on the CPU.
double batch_seconds(const Series::Key& key, double bytes, double speedup, const Pace& pace);
/// One transform that threads share, which takes `alone` on one.
double shared_seconds(double alone, Family family, double bytes, int threads, double speedup);

/// Any series of a route through the GPU.
double gpu_seconds(const Series::Key& key, double bytes, const Pace& pace);

}  // namespace crossfft::dispatch::built_in
