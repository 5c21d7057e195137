// What each policy prefers.
#include "core/system/failure.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/cost/heuristics.hpp"
#include "dispatch/decide.hpp"
#include "dispatch/profile/route_timer.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {
namespace {

using core::seconds_text;
using core::text;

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
  reason.append(basis).append(
      backend == Backend::both
          ? ", sharing takes "
          : (backend == Backend::cpu ? ", the CPU takes " : ", the GPU takes "));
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
        memory_(sites.any(Memory::device)
                    ? Memory::device
                    : (sites.any(Memory::host) ? Memory::host : Memory::pinned)) {
    const bool modelled = memory_ != Memory::device || sites.in.memory == sites.out.memory;
    if (const auto& model = machine.profile->model; model && modelled && problem_.batch() > 0) {
      estimates_ = model->estimate(work, memory_, cores_, settings.engine);
      start_seconds_ = model->gpu_start_seconds();
    }
  }

  Verdict verdict() {
    Verdict preferred = by_policy();
    if (preferred.estimates.empty()) preferred.estimates = std::move(estimates_);
    return preferred;
  }

 private:
  Verdict by_policy() {
    const char* const asker = policy_.from_environment ? "CROSSFFT_POLICY" : "the policy";
    if (policy_.rule == Rule::forced) return {policy_.choice, "the route was forced"};
    if (policy_.rule == Rule::cpu) return on_cpu(text(asker, " asks for the CPU"));
    if (policy_.rule == Rule::gpu) return on_gpu(text(asker, " asks for the GPU"));
    if (policy_.rule == Rule::custom) return by_custom_rule();
    if (memory_ == Memory::device) return on_gpu("the data is on the GPU, and stays there");
    if (policy_.rule != Rule::by_size && fastest(estimates_, Backend::gpu) != nullptr) {
      return by_profile();
    }

    Verdict verdict = by_size();
    if (verdict.choice.kind == RouteKind::cpu) return verdict;
    verdict.fallback = cpu_choice();
    if (policy_.rule == Rule::by_size) return verdict;
    return unless_sporadic(std::move(verdict), usual_saving_seconds(problem_, cpu_choice()),
                           gpu_figures().start_seconds);
  }

  Choice cpu_choice() const {
    const Estimate* const best = fastest(estimates_, Backend::cpu);
    return best != nullptr ? best->choice : usual_cpu_choice(problem_, cores_, settings_.engine);
  }

  Verdict on_cpu(std::string reason) const { return {cpu_choice(), std::move(reason)}; }

  Verdict on_gpu(std::string reason) const {
    const Estimate* const best = fastest(estimates_, Backend::gpu);
    return {best != nullptr ? best->choice : usual_gpu_choice(work_, sites_, cores_),
            std::move(reason)};
  }

  Verdict by_custom_rule() const {
    const Backend backend = policy_.choose({problem_.points(), problem_.batch(), memory_});
    if (backend == Backend::cpu) return on_cpu("the custom policy chose the CPU");
    if (backend == Backend::gpu) return on_gpu("the custom policy chose the GPU");
    if (backend != Backend::both) {
      core::refuse("the custom policy returned ", static_cast<int>(backend),
                   ", which names no Backend");
    }
    if (memory_ == Memory::device || !routes::can_share(work_)) {
      return on_gpu("the custom policy chose both, but only a batch in host memory can be shared");
    }
    const Estimate* const best = fastest(estimates_, Backend::both);
    return {best != nullptr
                ? best->choice
                : Choice{RouteKind::shared, cores_, usual_chunk_bytes(work_, RouteKind::pipelined),
                         usual_gpu_share, cpu_choice().engine},
            "the custom policy chose both"};
  }

  Verdict by_size() const {
    const Index points = problem_.points();
    const Index batch = problem_.batch();
    const Index large = policy_.sizes.large_points;
    const Index batched = policy_.sizes.batched_points;
    if (batch == 0) return on_cpu("the batch is empty");
    if (points >= large) {
      return on_gpu(text("a transform of ", points, " points is large enough for the GPU (", large,
                         " or more)"));
    }
    if (batch == 1) {
      return on_cpu(text("one transform of ", points, " points is too small for the GPU (below ",
                         large, ")"));
    }
    const std::string work = text("a batch of ", batch, " x ", points, " points is ");
    if (batch * points >= batched) {
      return on_gpu(text(work, "large enough for the GPU (", batched, " or more in all)"));
    }
    return on_cpu(text(work, "too small for the GPU (below ", batched, " in all)"));
  }

  Verdict by_profile() {
    if (gpu_bytes_for_one(problem_) > machine_.room_for(settings_)) weigh_passes();
    const double cpu_seconds = fastest(estimates_, Backend::cpu)->seconds;
    const double saving = cpu_seconds - fastest(estimates_)->seconds;
    Verdict verdict = cheapest(std::move(estimates_), "by this machine's profile");
    return unless_sporadic(std::move(verdict), saving, start_seconds_);
  }

  /// Passes cross PCIe twice, and take the place of every other way through the GPU.
  void weigh_passes() {
    const Estimate whole = *fastest(estimates_, Backend::gpu);
    std::erase_if(estimates_,
                  [](const Estimate& estimate) { return estimate.choice.kind != RouteKind::cpu; });
    const auto passes = usual_passes(work_, sites_, cores_);
    if (passes && machine_.room_for(settings_) >= least_room_for_passes) {
      estimates_.push_back({*passes, 2 * whole.seconds});
    }
  }

  /// Stays on the CPU until the time so lost would have paid for the start.
  Verdict unless_sporadic(Verdict verdict, double saving, double start_seconds) const {
    const Index runs = settings_.expected_runs;
    const auto gpu = gpu_figures();
    const double unpaid =
        machine_.gpu_started ? 0 : std::max(start_seconds - machine_.seconds_lost, 0.0);
    const double gain = saving * static_cast<double>(runs);
    if (!verdict.fallback || runs == 0 || gain >= unpaid + gpu.plan_seconds) return verdict;
    const std::string cost = unpaid > 0 ? text("starting ", gpu.runtime) : "planning there";
    const std::string prospect =
        machine_.gpu_seen
            ? text("a GPU would save about ", seconds_text(gain), ", which does not repay ", cost,
                   " (about ", seconds_text(unpaid > 0 ? start_seconds : gpu.plan_seconds), ")")
            : text("no GPU would repay ", cost, ", so none was looked for");
    return {*verdict.fallback, text("for ", runs, runs == 1 ? " run, " : " runs, ", prospect),
            std::nullopt, saving, std::move(verdict.estimates)};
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
  double start_seconds_ = 0;  // by the profile
};

/// Keeps `unmeasured`, and says why, if the routes cannot be timed.
Verdict by_measuring(const Computation& work, const Settings& settings, Sites sites,
                     const Hardware& machine, Verdict unmeasured) try {
  const std::string absent = machine.why_no_gpu(*settings.policy);
  Estimates timed =
      measure_routes(work, settings, sites, machine.cores_for(settings), absent.empty());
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
                   Hardware& machine) {
  const detail::PolicyState& policy = *settings.policy;
  Verdict verdict = Preference(work, settings, sites, machine).verdict();
  // A custom policy is asked only once, and the profile then settles no more than details.
  if (policy.rule != Rule::custom && (machine.gpu_started || needs_gpu(verdict.choice, sites)) &&
      machine.drop_foreign_profile(policy)) {
    return preference(work, settings, sites, machine);
  }
  const bool measures = policy.rule == Rule::measure && machine.is_here() &&
                        !sites.any(Memory::device) && work.transforms.batch() > 0;
  return measures ? by_measuring(work, settings, sites, machine, std::move(verdict)) : verdict;
}

}  // namespace crossfft::dispatch
