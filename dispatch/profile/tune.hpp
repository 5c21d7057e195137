#pragma once

#include <crossfft/system.hpp>

#include "dispatch/profile/profile.hpp"

namespace crossfft::dispatch {

struct TuningLimits {
  Index most_bytes = 512 * core::MiB;  ///< of an array; past any CPU's cache
  double wisdom_seconds = 12;
  double race_seconds = 0.02;  ///< for each problem
};

Profile measure_machine(const Progress& progress, const TuningLimits& limits);

}  // namespace crossfft::dispatch
