#include "plan/prepare.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "core/operation.hpp"
#include "core/problem/records.hpp"
#include "core/problem/validate.hpp"
#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/build.hpp"
#include "dispatch/profile/route_timer.hpp"
#include "dispatch/profile/stored_profile.hpp"

namespace crossfft {
namespace dispatch {
namespace {

using core::text;

constinit std::atomic<Index> nanoseconds_lost{0};

bool needs_gpu(const Verdict& verdict, Sites sites) {
  return verdict.choice.kind != RouteKind::cpu || sites.any(Memory::device);
}

/// For a verdict that needs a GPU. `absent` says why there is none, or is empty.
Verdict unless_absent(Verdict verdict, const std::string& absent) {
  if (absent.empty()) return verdict;
  if (verdict.choice.kind == RouteKind::cpu) verdict.reason = "the data is to be on a GPU";
  return fall_back(std::move(verdict), Error(Errc::no_device, absent));
}

/// Starts the GPU, since nothing else tells how much of its memory is free.
Index room_on_gpu(const Settings& settings) {
  core::Device& device = platform().device(settings.policy->device());
  const core::DeviceScope scope(device);
  const Index room =
      std::max(device.free_memory(), settings.workspace ? settings.workspace->size() : 0);
  return settings.device_memory_limit > 0 ? std::min(room, settings.device_memory_limit) : room;
}

Verdict within_free_memory(Verdict verdict, const Problem& problem, const Settings& settings,
                           Sites sites, int cores) {
  Index room = 0;
  try {
    room = room_on_gpu(settings);
  } catch (const Error& failure) {
    return fall_back(std::move(verdict), failure);
  }
  return within_memory(std::move(verdict), problem, sites, cores_for(settings, cores), room);
}

/// Keeps `unmeasured`, and says why, if the routes cannot be timed.
Verdict measured(const Problem& problem, const Settings& settings, Sites sites,
                 Verdict unmeasured) {
  const std::string absent = why_no_device(settings.policy->device());
  try {
    Estimates timed = measure_routes(problem, settings, sites,
                                     cores_for(settings, core::usable_cores()), absent.empty());
    if (fastest(timed, Backend::cpu) == nullptr) return unmeasured;
    Verdict verdict = cheapest(std::move(timed), "as measured while planning");
    if (fastest(verdict.estimates, Backend::gpu) == nullptr) {
      verdict.reason += text(", and ", absent.empty() ? "the GPU cannot run it" : absent);
    }
    return verdict;
  } catch (const Error& failure) {
    unmeasured.reason += text(" (nothing was measured: ", core::cause(failure.what()), ")");
    return unmeasured;
  }
}

Decision decision_of(const Verdict& verdict) {
  const Choice& choice = verdict.choice;
  Decision decision{backend_of(choice.kind), name_of(choice.kind), verdict.reason,
                    choice.threads,          choice.chunk_bytes,   choice.gpu_share};
  for (const auto& [other, seconds] : verdict.estimates) {
    decision.candidates.push_back({backend_of(other.kind), name_of(other.kind), other.threads,
                                   other.chunk_bytes, other.gpu_share, seconds});
  }
  std::stable_sort(decision.candidates.begin(), decision.candidates.end(),
                   [](const Candidate& a, const Candidate& b) { return a.seconds < b.seconds; });
  return decision;
}

void log(const Problem& problem, Sites sites, const Decision& decision) {
  const char* const wanted = std::getenv("CROSSFFT_LOG");
  if (wanted == nullptr || std::string_view(wanted) != "1") return;
  const std::string line =
      text("crossfft: ", problem.operation ? text(problem.operation->name(), " of ") : "",
           describe(problem), ", ", to_string(sites.in.memory), " to ", to_string(sites.out.memory),
           ": ", to_string(decision.backend), ", route ", decision.route, ", ", decision.threads,
           decision.threads == 1 ? " thread: " : " threads: ", decision.reason, "\n");
  std::fputs(line.c_str(), stderr);
}

/// Builds the verdict's route or, if the GPU turns out too small, changes it to go in passes.
std::unique_ptr<routes::Route> build_fitting(const Problem& problem, const Settings& settings,
                                             Sites sites, Verdict& verdict) {
  try {
    return build(problem, settings, sites, verdict.choice);
  } catch (const Error& failure) {
    const RouteKind kind = verdict.choice.kind;
    if (failure.code() != Errc::out_of_memory || kind == RouteKind::cpu ||
        kind == RouteKind::out_of_core || settings.policy->rule == Rule::forced) {
      throw;
    }
    auto passes = split_up(verdict, problem, sites, cores_for(settings, core::usable_cores()),
                           room_on_gpu(settings));
    if (!passes) throw;
    auto route = build(problem, settings, sites, passes->choice);
    verdict = std::move(*passes);
    return route;
  }
}

Verdict decide_for(const detail::MachineRecord& described, const Problem& problem,
                   const Settings& settings, Sites sites) {
  std::optional<CostModel> model;
  try {
    if (described.profile != nullptr && *described.profile != '\0') {
      model.emplace(read_profile(described.profile));
    }
  } catch (const Error& failure) {
    core::fail(failure.code(), "the profile ", described.profile,
               " is of no use: ", core::cause(failure.what()));
  }
  const Index cores = std::min<Index>(core::not_negative(described.cores, "cores"), 1 << 16);
  const int usual_cores = model ? model->cores() : core::usable_cores();
  const Index gpus = core::not_negative(described.gpus, "gpus");
  const bool has_gpu = settings.policy->device_among(gpus) < gpus;
  const MachineState machine{.cores = cores > 0 ? static_cast<int>(cores) : usual_cores,
                             .gpu_memory = core::not_negative(described.gpu_memory, "gpu_memory"),
                             .gpu_started = described.gpu_started != 0,
                             .gpu_seen = has_gpu,
                             .model = model ? &*model : nullptr};
  Verdict verdict = decide(problem, settings, sites, machine);
  if (has_gpu || !needs_gpu(verdict, sites)) return verdict;
  return unless_absent(std::move(verdict), "the described machine has no such GPU");
}

}  // namespace

void count_lost(Index nanoseconds) {
  nanoseconds_lost.fetch_add(nanoseconds, std::memory_order_relaxed);
}

Verdict decide_here(const Problem& problem, const Settings& settings, Sites sites) {
  const detail::PolicyState& policy = *settings.policy;
  const auto stored = stored_profile();
  const bool started = platform().started();
  MachineState machine{.cores = core::usable_cores(),
                       .gpu_started = started,
                       .gpu_seen = started || (stored->model && !stored->model->gpu_name().empty()),
                       .seconds_lost = static_cast<double>(nanoseconds_lost) * 1e-9,
                       .model = stored->model ? &*stored->model : nullptr};
  Verdict verdict = decide(problem, settings, sites, machine);
  std::string ignored = stored->why_ignored;
  // A custom policy is asked only once, and the profile then settles no more than details.
  if (machine.model != nullptr && policy.rule != Rule::custom &&
      (machine.gpu_started || needs_gpu(verdict, sites))) {
    ignored = why_other_gpu(*machine.model, policy.device());
    machine.model = nullptr;
    if (!ignored.empty()) verdict = decide(problem, settings, sites, machine);
  }
  if (needs_gpu(verdict, sites)) {
    verdict = unless_absent(std::move(verdict), why_no_device(policy.device()));
  }
  if (policy.rule != Rule::forced && depends_on_free_memory(verdict, problem, sites)) {
    verdict = within_free_memory(std::move(verdict), problem, settings, sites, machine.cores);
  }
  if (!ignored.empty()) {
    verdict.reason += text("; the profile ", stored->path, " is ignored, as ", ignored);
  }
  const bool measures =
      policy.rule == Rule::measure && !sites.any(Memory::device) && problem.batch() > 0;
  return measures ? measured(problem, settings, sites, std::move(verdict)) : verdict;
}

Prepared prepare(const Problem& problem, const Settings& settings, Sites sites, Verdict verdict) {
  std::unique_ptr<routes::Route> route;
  try {
    route = build_fitting(problem, settings, sites, verdict);
  } catch (const Error& failure) {
    if (!verdict.fallback || failure.code() == Errc::invalid_argument) throw;
    verdict = fall_back(std::move(verdict), failure);
    route = build(problem, settings, sites, verdict.choice);
  }
  const Decision decision = decision_of(verdict);
  log(problem, sites, decision);
  const auto misalignment = static_cast<std::uintptr_t>(route->alignment() - 1);
  const auto lost = static_cast<Index>(verdict.seconds_lost * 1e9);
  return {std::move(verdict), decision, std::move(route), misalignment, lost};
}

}  // namespace dispatch

std::shared_ptr<const Decision> detail::decide(Element in, Element out,
                                               const TransformRecord& transform,
                                               const OptionsRecord& options,
                                               const MachineRecord* machine) {
  using namespace dispatch;
  const Settings settings = read_settings(options);
  const Problem problem =
      core::validate(in, out, core::read_transform(transform), settings.may_overwrite_input)
          .problem;
  const Sites sites{{settings.memory}, {settings.memory}};
  return std::make_shared<const Decision>(decision_of(
      machine == nullptr ? decide_here(problem, settings, sites)
                         : decide_for(core::upgraded(*machine), problem, settings, sites)));
}

}  // namespace crossfft
