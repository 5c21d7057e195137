#pragma once

#include <string>

#include "dispatch/settings.hpp"

namespace crossfft::dispatch {

/// All that a decision knows of a machine.
struct MachineState {
  int cores = 1;
  std::string no_gpu_reason{};  ///< empty if the policy's GPU is there
  Index gpu_memory = 0;         ///< free bytes; 0: plenty
  bool gpu_started = false;
  double seconds_lost = 0;  ///< so far, by keeping sporadic work off the GPU
};

struct Verdict {
  Choice choice;
  std::string reason;
  bool may_fall_back = false;  ///< to the CPU, if the GPU turns out absent or full
  double seconds_lost = 0;     ///< by each run, for not starting the GPU
};

/// A pure function of its arguments, but for calling a custom policy.
Verdict decide(const Problem& problem, const Settings& settings, Sites sites, const MachineState& machine);

/// The CPU in place of a GPU that cannot be had. Throws `failure` where the policy forbids that.
Verdict fall_back(const Verdict& wanted, const Error& failure, const Problem& problem, const Settings& settings, int cores);

}  // namespace crossfft::dispatch
