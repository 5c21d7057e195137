#pragma once

#include <string>

#include "dispatch/cost/cost_model.hpp"
#include "dispatch/settings.hpp"

namespace crossfft::dispatch {

/// All that a decision knows of a machine.
struct MachineState {
  int cores = 1;
  Index gpu_memory = 0;  ///< free bytes; 0: plenty
  bool gpu_started = false;
  bool gpu_seen = false;             ///< if not, there may be none
  double seconds_lost = 0;           ///< so far, by keeping sporadic work off the GPU
  const CostModel* model = nullptr;  ///< null: rules of thumb
};

struct Verdict {
  Choice choice;
  std::string reason;
  std::optional<Choice>
      fallback{};           ///< the CPU's, if it may stand in for a GPU that is absent or full
  double seconds_lost = 0;  ///< by each run, for not starting the GPU
  Estimates estimates{};
};

/// A pure function of its arguments, but for calling a custom policy. It assumes a GPU, so that
/// nobody need look for one unless it is chosen. `measure` counts as `automatic`.
Verdict decide(const Problem& problem, const Settings& settings, Sites sites,
               const MachineState& machine);

/// Whether the verdict would change on a GPU that has little memory free.
bool depends_on_free_memory(const Verdict& verdict, const Problem& problem, Sites sites);

/// The verdict itself if one transform fits in `room` bytes of the GPU; else passes, or the CPU.
Verdict within_memory(Verdict verdict, const Problem& problem, Sites sites, int cores, Index room);

/// The fastest of `estimates`, which must hold one for the CPU. `basis` says where they are from.
Verdict cheapest(Estimates estimates, std::string_view basis);

/// The same transform in passes, for a GPU on which it does not fit; nothing if that cannot help.
std::optional<Verdict> split_up(const Verdict& wanted, const Problem& problem, Sites sites,
                                int cores, Index room);

/// The CPU in place of a GPU that cannot be had. Throws `failure` where the policy forbids that.
Verdict fall_back(Verdict wanted, const Error& failure);

int cores_for(const Settings& settings, int cores);

}  // namespace crossfft::dispatch
