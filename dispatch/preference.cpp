// What each policy prefers.
#include "core/system/failure.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/cost/parameters.hpp"
#include "dispatch/decide.hpp"
#include "dispatch/profile/route_timer.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {
namespace {

using core::seconds_text;
using core::text;

const char* subject_of(Backend backend) {
  if (backend == Backend::both) return "sharing";
  return backend == Backend::cpu ? "the CPU" : "the GPU";
}

/// The fastest of `estimates`, which must hold one for the CPU. `basis` says where they are from.
Verdict cheapest(Estimates estimates, std::string_view basis) {
  const Estimate best = *fastest(estimates);
  const Estimate cpu = *fastest(estimates, Backend::cpu);
  const Estimate* const gpu = fastest(estimates, Backend::gpu);
  const Backend backend = backend_of(best.choice.kind);
  Verdict verdict{best.choice, {}};
  std::string& reason = verdict.reason;
  constexpr std::size_t usual_length = 128;
  reason.reserve(usual_length);
  reason.append(basis).append(", ").append(subject_of(backend)).append(" takes ");
  reason += seconds_text(best.seconds);
  if (backend != Backend::cpu) {
    reason.append(", against ").append(seconds_text(cpu.seconds)).append(" on the CPU");
    verdict.fallback = cpu.choice;
  }
  if (backend != Backend::gpu && gpu != nullptr) {
    reason.append(backend == Backend::both ? " and " : ", against ")
        .append(seconds_text(gpu->seconds))
        .append(" on the GPU");
  }
  verdict.estimates = std::move(estimates);
  return verdict;
}

/// The size rule is left only for this much, since a short measurement can be that far off.
constexpr double least_gain = 1.2;

class Preference {
 public:
  Preference(const Computation& work, const Settings& settings, Sites sites,
             const Hardware& machine)
      : work_(work),
        problem_(work.transforms),
        settings_(settings),
        policy_(*settings.policy),
        sites_(sites),
        machine_(machine),
        cores_(machine.cores_for(settings)),
        memory_(sites.any(Memory::device) ? Memory::device : slowest_memory()) {
    predict();
  }

  /// After the machine's model has changed.
  void predict() {
    if (problem_.batch() == 0) return;
    estimates_ = machine_.model->estimate(work_, slowest_memory(), cores_, settings_.engine);
  }

  Verdict verdict() const {
    Verdict preferred = by_policy();
    if (preferred.estimates.empty() && shows_estimates()) preferred.estimates = estimates_;
    return preferred;
  }

  /// Whether the model is to choose between the backends. Without a profile it does not start the
  /// GPU for work that the size rule calls small, nor weigh what is far too quick for any.
  bool is_weighed() const {
    const bool is_free = policy_.rule == Rule::automatic || policy_.rule == Rule::measure;
    if (!is_free || memory_ == Memory::device || estimates_.empty()) return false;
    return machine_.basis() != Basis::figures &&
           (is_large() || (machine_.gpu_started && is_close()));
  }

  bool is_large() const {
    const Index points = problem_.points();
    const Index batch = problem_.batch();
    return points >= policy_.sizes.large_points ||
           (batch > 1 && batch * points >= policy_.sizes.batched_points);
  }

  bool fits_gpu() const { return fastest(feasible_estimates(), Backend::gpu) != nullptr; }

  /// Whether a link that is faster than predicted could give the GPU the work.
  bool is_close() const { return seconds_on(Backend::gpu) < 2 * seconds_on(Backend::cpu); }

  Choice cpu_choice() const {
    const Estimate* const best = fastest(estimates_, Backend::cpu);
    return best != nullptr ? best->choice : Choice{};
  }

 private:
  Verdict by_policy() const {
    const char* const asker = policy_.from_environment ? "CROSSFFT_POLICY" : "the policy";
    if (policy_.rule == Rule::forced) return {policy_.choice, "the route was forced"};
    if (policy_.rule == Rule::cpu) return on_cpu(text(asker, " asks for the CPU"));
    if (policy_.rule == Rule::gpu) return on_gpu(text(asker, " asks for the GPU"));
    if (policy_.rule == Rule::custom) return by_custom_rule();
    if (memory_ == Memory::device) return on_gpu("the data is on the GPU, and stays there");
    if (policy_.rule == Rule::by_size || problem_.batch() == 0) return by_size();
    if (machine_.basis() == Basis::profile) return by_profile();
    if (is_weighed()) return by_checked_size();
    // The rule presumes that a GPU halves the time.
    return unless_sporadic(by_size(), seconds_on(Backend::cpu) / 2);
  }

  /// Data that crosses PCIe one way only takes the route that it would both ways.
  Memory slowest_memory() const {
    if (sites_.any(Memory::host)) return Memory::host;
    return sites_.any(Memory::pinned) ? Memory::pinned : Memory::device;
  }

  bool shows_estimates() const {
    if (memory_ != slowest_memory() || machine_.basis() == Basis::figures) return false;
    return machine_.profile->model || is_large() || is_weighed();
  }

  double seconds_on(Backend backend) const { return fastest(estimates_, backend)->seconds; }

  Verdict on_cpu(std::string reason) const { return {cpu_choice(), std::move(reason)}; }

  Verdict on_gpu(std::string reason) const {
    const Estimate* const best = fastest(estimates_, Backend::gpu);
    return {best != nullptr ? best->choice : choice_for_nothing(), std::move(reason)};
  }

  Choice choice_for_nothing() const {
    if (slowest_memory() == Memory::host) return {RouteKind::staged_whole};
    return {slowest_memory() == Memory::pinned ? RouteKind::mapped : RouteKind::resident};
  }

  Verdict by_custom_rule() const {
    const Backend backend = policy_.choose({problem_.points(), problem_.batch(), memory_});
    if (backend == Backend::cpu) return on_cpu("the custom policy chose the CPU");
    if (backend == Backend::gpu) return on_gpu("the custom policy chose the GPU");
    if (backend != Backend::both) {
      core::refuse("the custom policy returned ", static_cast<int>(backend),
                   ", which names no Backend");
    }
    if (problem_.batch() > 1 && !routes::can_share(work_)) {
      return on_gpu(
          "the custom policy chose both, but this batch cannot be divided: it is one channel, has "
          "a kernel for each, or overwrites its own input");
    }
    if (memory_ == Memory::device || !routes::can_share(work_)) {
      return on_gpu("the custom policy chose both, but only a batch in host memory can be shared");
    }
    const Estimate* const best = fastest(estimates_, Backend::both);
    const double cpu = seconds_on(Backend::cpu);
    return {best != nullptr
                ? best->choice
                : Choice{RouteKind::shared, cores_, usual_chunk_bytes(work_, RouteKind::pipelined),
                         cpu / (cpu + seconds_on(Backend::gpu)), cpu_choice().engine},
            "the custom policy chose both"};
  }

  Verdict by_size() const {
    const Index points = problem_.points();
    const Index batch = problem_.batch();
    const Index large = policy_.sizes.large_points;
    const Index batched = policy_.sizes.batched_points;
    if (batch == 0) return on_cpu("the batch is empty");
    const auto all = [&] { return text("a batch of ", batch, " x ", points, " points is "); };
    if (!is_large()) {
      return on_cpu(batch == 1 ? text("one transform of ", points,
                                      " points is too small for the GPU (below ", large, ")")
                               : text(all(), "too small for the GPU (below ", batched, " in all)"));
    }
    Verdict verdict = on_gpu(
        points >= large ? text("a transform of ", points, " points is large enough for the GPU (",
                               large, " or more)")
                        : text(all(), "large enough for the GPU (", batched, " or more in all)"));
    verdict.fallback = cpu_choice();
    return verdict;
  }

  /// The size rule, unless the model predicts a clear gain from leaving it.
  Verdict by_checked_size() const {
    Verdict verdict = by_size();
    const Estimates estimates = feasible_estimates();
    const Estimate* const by_rule = fastest(estimates, backend_of(verdict.choice.kind));
    if (by_rule == nullptr) return verdict;  // which steps down, and says why
    const Estimate& best = *fastest(estimates);
    const bool leaves = by_rule->seconds >= least_gain * best.seconds;
    if (leaves) {
      verdict.choice = best.choice;
      verdict.fallback =
          backend_of(best.choice.kind) != Backend::cpu ? std::optional(cpu_choice()) : std::nullopt;
      const char* const gpu = machine_.gpu_seen ? " on the GPU" : " on a usual GPU";
      verdict.reason += text(", but ", subject_of(backend_of(best.choice.kind)),
                             " is predicted to take ", seconds_text(best.seconds), ", against ",
                             seconds_text(by_rule->seconds), is_large() ? gpu : " on the CPU");
    } else if (machine_.gpu_seen) {
      const Estimate* const gpu = fastest(estimates, Backend::gpu);
      verdict.reason +=
          text("; the CPU is predicted to take ", seconds_text(seconds_on(Backend::cpu)),
               gpu != nullptr ? ", and the GPU " + seconds_text(gpu->seconds) : "");
    }
    verdict.estimates = estimates;
    return unless_sporadic(std::move(verdict),
                           seconds_on(Backend::cpu) - (leaves ? best : *by_rule).seconds);
  }

  Verdict by_profile() const {
    Estimates estimates = feasible_estimates();
    const double saving = seconds_on(Backend::cpu) - fastest(estimates)->seconds;
    return unless_sporadic(cheapest(std::move(estimates), "by this machine's profile"), saving);
  }

  /// What the GPU cannot hold goes in passes, which cross PCIe twice, or not at all.
  Estimates feasible_estimates() const {
    Estimates estimates = estimates_;
    const Index room = machine_.room_for(settings_);
    if (gpu_bytes_for_one(problem_) <= room) return estimates;
    keep_only_cpu(estimates);
    const auto passes = usual_passes(work_, sites_, cores_);
    if (passes && room >= least_room_for_passes) {
      estimates.push_back({*passes, 2 * seconds_on(Backend::gpu)});
    }
    return estimates;
  }

  /// Stays on the CPU until the time so lost would have paid for the start.
  Verdict unless_sporadic(Verdict verdict, double saving) const {
    const Index runs = settings_.expected_runs;
    const auto gpu = gpu_figures();
    const double start_seconds = machine_.model->gpu_start_seconds();
    const double unpaid =
        machine_.gpu_started ? 0 : std::max(start_seconds - machine_.seconds_lost, 0.0);
    const double gain = saving * static_cast<double>(runs);
    if (!verdict.fallback || runs == 0 || gain >= unpaid + gpu.plan_seconds) return verdict;
    const std::string cost = unpaid > 0 ? text("starting ", gpu.runtime) : "planning there";
    const std::string prospect =
        machine_.gpu_seen
            ? text("a GPU would save ", gain > 0 ? "about " + seconds_text(gain) : "nothing",
                   ", which does not repay ", cost, " (about ",
                   seconds_text(unpaid > 0 ? start_seconds : gpu.plan_seconds), ")")
            : text("no GPU would repay ", cost, ", so none was looked for");
    return {*verdict.fallback, text("for ", runs, runs == 1 ? " run, " : " runs, ", prospect),
            std::nullopt, std::max(saving, 0.0), std::move(verdict.estimates)};
  }

  const Computation& work_;
  const Problem& problem_;
  const Settings& settings_;
  const detail::PolicyState& policy_;
  Sites sites_;
  const Hardware& machine_;
  int cores_;
  Memory memory_;
  Estimates estimates_;
};

/// Keeps `unmeasured`, and says why, if the routes cannot be timed.
Verdict by_measuring(const Computation& work, const Settings& settings, Sites sites,
                     const Hardware& machine, Verdict unmeasured) try {
  const std::string absent = machine.why_no_gpu(*settings.policy);
  Estimates timed = measure_routes(work, settings, sites, *machine.model,
                                   machine.cores_for(settings), absent.empty());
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

}  // namespace

Verdict preference(const Computation& work, const Settings& settings, Sites sites,
                   Hardware& machine, Purpose purpose) {
  const detail::PolicyState& policy = *settings.policy;
  Preference preferred(work, settings, sites, machine);
  const bool is_checked = policy.rule == Rule::automatic && preferred.is_weighed();
  // Small work makes do with what larger work has measured.
  const bool may_measure = is_checked && preferred.is_large();
  // Measuring starts no thread, and no GPU, that the plan would not. What is measured must not
  // depend on earlier measurements, or a disturbed one could keep itself from being repeated.
  const bool uses_all_cores = machine.cores > 1 && preferred.cpu_choice().threads == machine.cores;
  const bool is_close = is_checked && preferred.is_close();
  if (may_measure) machine.measure(Part::one_core, settings);
  if (may_measure && uses_all_cores) machine.measure(Part::all_cores, settings);
  if (is_checked && machine.use_measurement()) preferred.predict();
  Verdict verdict = preferred.verdict();
  const bool wants_gpu = needs_gpu(verdict.choice, sites);
  // A custom policy is asked only once, and the profile then settles no more than details.
  if (policy.rule != Rule::custom && (machine.gpu_started || wants_gpu) &&
      machine.drop_foreign_profile(policy)) {
    return preference(work, settings, sites, machine, purpose);
  }
  if (is_checked && (wants_gpu || (machine.gpu_started && is_close)) &&
      machine.why_no_gpu(policy).empty()) {
    machine.gpu_seen = true;
    if (may_measure && (machine.gpu_started || purpose == Purpose::plan) && preferred.fits_gpu()) {
      machine.measure(Part::gpu, settings);
      if (machine.use_measurement()) preferred.predict();
    }
    verdict = preferred.verdict();
  }
  const bool measures = policy.rule == Rule::measure && machine.is_here() &&
                        !sites.any(Memory::device) && work.transforms.batch() > 0;
  return measures ? by_measuring(work, settings, sites, machine, std::move(verdict)) : verdict;
}

}  // namespace crossfft::dispatch
