#include "dispatch/decide.hpp"

#include <algorithm>

#include "core/system/failure.hpp"
#include "dispatch/build.hpp"
#include "dispatch/cost/heuristics.hpp"

namespace crossfft::dispatch {
namespace {

using core::bytes_text;
using core::text;

/// Throws if the GPU cannot hold one transform. Returns whether the route fits for certain.
bool check_room(const Problem& problem, const Settings& settings, Hardware& machine) {
  constexpr Index ample = 32;  // for several lanes, and the work area of a prime length
  const Index one = gpu_bytes_for_one(problem);
  const Index together = one * (transforms_interfere(problem) ? problem.batch() : 1);
  if (std::min(together, machine.room_for(settings)) > least_room_for_passes)
    machine.look_at_gpu_memory(settings);
  const Index room = machine.room_for(settings);
  if (one <= room || room == 0) return together <= room / ample;
  core::fail(Errc::out_of_memory, "one transform needs ", bytes_text(one),
             " on the GPU, where it may have ", bytes_text(room));
}

/// Where the GPU has proved too small, and passes through it are still worth while.
std::optional<Choice> passes_instead(const Verdict& verdict, const Computation& work,
                                     const Settings& settings, Sites sites, Hardware& machine) {
  const RouteKind kind = verdict.choice.kind;
  if (kind == RouteKind::cpu || kind == RouteKind::out_of_core ||
      settings.policy->rule == Rule::forced)
    return std::nullopt;
  if (machine.room_for(settings) >= least_room_for_passes) machine.look_at_gpu_memory(settings);
  if (verdict.fallback && machine.room_for(settings) < least_room_for_passes) return std::nullopt;
  return usual_passes(work, sites, machine.cores_for(settings));
}

/// Throws what stands in the way of a choice. Returns its route, if that had to be built.
std::unique_ptr<routes::Route> attempt(const Choice& choice, const Computation& work,
                                       const Settings& settings, Sites sites, Hardware& machine,
                                       Purpose purpose) {
  bool is_in_doubt = false;
  if (needs_gpu(choice, sites)) {
    const std::string absent = machine.why_no_gpu(*settings.policy);
    if (!absent.empty()) core::fail(Errc::no_device, absent);
    is_in_doubt = settings.device_memory_limit > 0 || choice.kind == RouteKind::out_of_core;
    const bool sends_whole_transforms = choice.chunk_bytes > 0 &&
                                        choice.kind != RouteKind::out_of_core &&
                                        !sites.any(Memory::device);
    if (sends_whole_transforms && settings.policy->rule != Rule::forced) {
      is_in_doubt |= !check_room(work.transforms, settings, machine);
    }
  }
  // Building would make a caller's workspace grow.
  const bool builds =
      purpose == Purpose::plan || (is_in_doubt && machine.is_here() && !settings.workspace);
  return builds ? build(work, settings, sites, choice) : nullptr;
}

}  // namespace

Verdict decide(const Computation& work, const Settings& settings, Sites sites, Hardware machine,
               Purpose purpose, const Verdict* aligned) {
  Verdict verdict = aligned != nullptr ? *aligned : preference(work, settings, sites, machine);
  const std::string wish = verdict.reason;
  while (true) {
    try {
      verdict.route = attempt(verdict.choice, work, settings, sites, machine, purpose);
      break;
    } catch (const Error& obstacle) {
      const Errc code = obstacle.code();
      const std::string_view cause = core::cause(obstacle.what());
      if (const auto passes = code == Errc::out_of_memory
                                  ? passes_instead(verdict, work, settings, sites, machine)
                                  : std::nullopt) {
        verdict.choice = *passes;
        verdict.reason = text(wish, "; it goes in passes, since it does not fit in ",
                              bytes_text(machine.room_for(settings)), " of GPU memory");
      } else if (verdict.fallback && code != Errc::invalid_argument) {
        verdict = {*verdict.fallback, text(wish, ", but ", cause, ", so the CPU runs it"),
                   std::nullopt, 0, std::move(verdict.estimates)};
      } else if (code == Errc::no_device) {
        core::fail(code, sites.any(Memory::device) ? "the data is to be on a GPU" : wish, ", but ",
                   cause);
      } else {
        throw;
      }
      // What was aligned for one route may not be for the next.
      if (aligned != nullptr) sites.in.aligned = sites.out.aligned = false;
    }
  }
  if (const StoredProfile& profile = *machine.profile;
      aligned == nullptr && !profile.why_ignored.empty()) {
    verdict.reason += text("; the profile ", profile.path, " is ignored, as ", profile.why_ignored);
  }
  return verdict;
}

Decision Verdict::decision() const {
  Decision shown{backend_of(choice.kind), name_of(choice.kind), reason,
                 choice.threads,          choice.chunk_bytes,   choice.gpu_share};
  for (const auto& [other, seconds] : estimates) {
    shown.candidates.push_back({backend_of(other.kind), name_of(other.kind), other.threads,
                                other.chunk_bytes, other.gpu_share, seconds});
  }
  std::ranges::stable_sort(shown.candidates, {}, &Candidate::seconds);
  return shown;
}

}  // namespace crossfft::dispatch
