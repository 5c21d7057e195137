#pragma once

#include <crossfft/decision.hpp>

#include "dispatch/hardware.hpp"

namespace crossfft::dispatch {

/// A `Decision` as the library keeps it.
struct Verdict {
  Decision decision() const;

  Choice choice;
  std::string reason;
  std::optional<Choice> fallback{};  ///< the CPU's, if it may stand in for the GPU
  double seconds_lost = 0;           ///< by each run, for not starting the GPU
  Estimates estimates{};
  std::shared_ptr<const routes::Route> route{};
  double gpu_start_seconds = 0;  ///< still to be paid
};

/// To explain, a route is built only where that alone can tell whether it fits.
enum class Purpose { plan, explain };

/// The one function that decides. It takes what the policy prefers, and steps down from what the
/// machine cannot do: to several passes through the GPU, then to the CPU. Misaligned data starts
/// from the verdict for `aligned` data instead.
Verdict decide(const Computation& work, const Settings& settings, Sites sites, Hardware machine,
               Purpose purpose, const Verdict* aligned = nullptr);

/// Its first half, in preference.cpp. It assumes a GPU, so that nobody need look for one unless it
/// is preferred.
Verdict preference(const Computation& work, const Settings& settings, Sites sites,
                   Hardware& machine, Purpose purpose);

inline bool needs_gpu(const Choice& choice, Sites sites) {
  return choice.kind != RouteKind::cpu || sites.any(Memory::device);
}

}  // namespace crossfft::dispatch
