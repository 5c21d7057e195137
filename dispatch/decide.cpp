#include "dispatch/decide.hpp"

#include <algorithm>

#include "core/system/failure.hpp"
#include "core/system/host.hpp"
#include "core/system/limits.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/build.hpp"
#include "dispatch/cost/parameters.hpp"

namespace crossfft::dispatch {
namespace {

using core::bytes_text;
using core::text;

/// Holds choices against what the machine can do.
struct Feasibility {
  Index room() const { return machine.room_for(settings); }
  bool is_forced() const { return settings.policy->rule == Rule::forced; }

  /// Throws if the GPU cannot hold one transform. Returns whether the route fits for certain.
  bool surely_fits() const {
    constexpr Index ample = 32;  // for several lanes, and the work area of a prime length
    const Index one = gpu_bytes_for_one(work.transforms);
    const Index all = one * (transforms_interfere(work) ? work.transforms.batch() : 1);
    if (std::min(all, room()) > least_room_for_passes) machine.look_at_gpu_memory(settings);
    if (one <= room() || room() == 0) return all <= room() / ample;
    core::fail(Errc::out_of_memory, "one transform needs ", bytes_text(one),
               " on the GPU, where it may have ", bytes_text(room()));
  }

  /// Throws what stands in the way of a choice. Returns its route, if that had to be built.
  std::unique_ptr<routes::Route> attempt(const Choice& choice, Purpose purpose) const {
    const bool plans = purpose == Purpose::plan;
    if (!needs_gpu(choice, sites)) return plans ? build(work, settings, sites, choice) : nullptr;
    const std::string absent = machine.why_no_gpu(*settings.policy);
    if (!absent.empty()) core::fail(Errc::no_device, absent);
    const bool is_split = choice.kind == RouteKind::out_of_core;
    const bool sends_whole = choice.chunk_bytes > 0 && !is_split && !sites.any(Memory::device);
    const bool is_tight = (sends_whole && !is_forced() && !surely_fits()) || is_split ||
                          settings.device_memory_limit > 0;
    if (plans) return build(work, settings, sites, choice);
    // A problem that this host could not hold is explained all the same.
    if (!is_tight || !machine.is_here() ||
        3 * work.transforms.item_bytes() > core::host_capacity()) {
      return nullptr;
    }
    Settings apart = settings;
    apart.workspace = nullptr;  // which explaining must not make grow
    return build(work, apart, sites, choice);
  }

  /// Passes through a GPU that has proved too small, if they are still worth while.
  std::optional<Choice> passes_for(const Verdict& verdict, Errc obstacle) const {
    const RouteKind kind = verdict.choice.kind;
    const bool is_last = kind == RouteKind::cpu || kind == RouteKind::out_of_core || is_forced();
    if (obstacle != Errc::out_of_memory || is_last) return std::nullopt;
    if (room() >= least_room_for_passes) machine.look_at_gpu_memory(settings);
    // Passes cannot help an operation whose tables, and not its transforms, fill the GPU.
    const bool is_futile = room() < least_room_for_passes ||
                           (work.operation && gpu_bytes_for_one(work.transforms) <= room());
    if (verdict.fallback && is_futile) return std::nullopt;
    return usual_passes(work, sites, machine.cores_for(settings));
  }

  const Computation& work;
  const Settings& settings;
  Sites sites;
  Hardware& machine;
};

}  // namespace

Verdict decide(const Computation& work, const Settings& settings, Sites sites, Hardware machine,
               Purpose purpose, const Verdict* aligned) try {
  Verdict verdict =
      aligned != nullptr ? *aligned : preference(work, settings, sites, machine, purpose);
  const auto with_engine = [&](Choice choice) {
    const bool transforms = backend_of(choice.kind) != Backend::gpu && work.transforms.batch() > 0;
    choice.engine =
        transforms ? engine_named(choice.engine.empty() ? settings.engine : choice.engine).name()
                   : "";
    return choice;
  };
  const std::string wish =
      sites.any(Memory::device) ? "the data is to be on a GPU" : verdict.reason;
  for (Feasibility check{work, settings, sites, machine};;) {
    try {
      verdict.choice = with_engine(verdict.choice);
      verdict.route = check.attempt(verdict.choice, purpose);
      break;
    } catch (const Error& obstacle) {
      const std::string_view cause = core::cause(obstacle.what());
      if (const auto passes = check.passes_for(verdict, obstacle.code())) {
        verdict.choice = *passes;
        verdict.reason = text(wish, "; it goes in passes, since it does not fit in ",
                              bytes_text(check.room()), " of GPU memory");
      } else if (verdict.fallback && obstacle.code() != Errc::invalid_argument) {
        if (obstacle.code() == Errc::no_device) keep_only_cpu(verdict.estimates);
        verdict = {*verdict.fallback, text(wish, ", but ", cause, ", so the CPU runs it"),
                   std::nullopt, 0, std::move(verdict.estimates)};
      } else {
        if (obstacle.code() != Errc::no_device) throw;
        core::fail(Errc::no_device, wish, ", but ", cause);
      }
      // What was aligned for one route may not be for the next.
      check.sites = sites.aligned_if(aligned == nullptr);
    }
  }
  if (const StoredProfile& profile = *machine.profile; !aligned && !profile.why_ignored.empty()) {
    verdict.reason += text("; the profile ", profile.path, " is ignored, as ", profile.why_ignored);
  }
  verdict.gpu_start_seconds = machine.gpu_started ? 0 : machine.model->gpu_start_seconds();
  return verdict;
} catch (const std::bad_alloc&) {
  fail_for_planning_memory();
}

Decision Verdict::decision() const {
  Decision shown{backend_of(choice.kind), name_of(choice.kind), reason,
                 choice.threads,          choice.chunk_bytes,   choice.gpu_share};
  shown.engine = choice.engine;
  shown.gpu_start_seconds = gpu_start_seconds;
  shown.gpu_plan_seconds = gpu_figures().plan_seconds;
  for (const auto& [other, seconds] : estimates) {
    shown.candidates.push_back({backend_of(other.kind), name_of(other.kind), other.threads,
                                other.chunk_bytes, other.gpu_share, seconds});
  }
  std::ranges::stable_sort(shown.candidates, {}, &Candidate::seconds);
  return shown;
}

}  // namespace crossfft::dispatch
