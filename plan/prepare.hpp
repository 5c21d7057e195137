// From a problem to a route, on this machine.
#pragma once

#include <crossfft/decision.hpp>

#include "dispatch/decide.hpp"

namespace crossfft::dispatch {

struct Prepared {
  Verdict verdict;
  Decision decision;
  std::unique_ptr<routes::Route> route;
  std::uintptr_t misalignment = 0;  ///< address bits that need another route
  Index nanoseconds_lost = 0;
};

/// Looks for a GPU only if the decision needs one.
Verdict decide_here(const Problem& problem, const Settings& settings, Sites sites);

/// Builds the verdict's route or, if the GPU fails, the next that the verdict allows.
Prepared prepare(const Problem& problem, const Settings& settings, Sites sites, Verdict verdict);

/// Counts time that sporadic work has lost on the CPU towards starting the GPU.
void count_lost(Index nanoseconds);

}  // namespace crossfft::dispatch
