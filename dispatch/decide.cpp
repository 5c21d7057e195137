#include "dispatch/decide.hpp"

#include <algorithm>

#include "core/failure.hpp"
#include "dispatch/heuristics.hpp"

namespace crossfft::dispatch {
namespace {

using core::text;

int cores_for(const Settings& settings, int cores) {
  return settings.threads > 0 ? static_cast<int>(std::min<Index>(settings.threads, cores)) : cores;
}

class Decider {
 public:
  Decider(const Problem& problem, const Settings& settings, Sites sites, const MachineState& machine)
      : problem_(problem), settings_(settings), policy_(*settings.policy), sites_(sites), machine_(machine),
        cores_(cores_for(settings, machine.cores)) {}

  Verdict by_policy() const {
    const char* const asker = policy_.from_environment ? "CROSSFFT_POLICY" : "the policy";
    if (policy_.rule == Rule::forced) return {policy_.choice, "the route was forced"};
    if (policy_.rule == Rule::cpu) return on_cpu(text(asker, " asks for the CPU"));
    if (policy_.rule == Rule::gpu) return on_gpu(text(asker, " asks for the GPU"));
    if (policy_.rule == Rule::custom) return by_custom_rule();
    if (sites_.any(Memory::device)) return on_gpu("the data is on the GPU, and stays there");

    Verdict verdict = by_size();
    if (verdict.choice.kind == RouteKind::cpu) return verdict;
    verdict.may_fall_back = true;
    if (policy_.rule != Rule::automatic || !machine_.no_gpu_reason.empty()) return verdict;
    return unless_sporadic(verdict, usual_saving_seconds(problem_, cores_));
  }

 private:
  Verdict on_cpu(std::string reason) const { return {usual_cpu_choice(problem_, cores_), std::move(reason)}; }
  Verdict on_gpu(std::string reason) const { return {usual_gpu_choice(problem_, sites_, cores_), std::move(reason)}; }

  Verdict by_custom_rule() const {
    const Memory memory = sites_.any(Memory::device) ? Memory::device : (sites_.any(Memory::host) ? Memory::host : Memory::pinned);
    const Backend backend = policy_.choose({problem_.points(), problem_.batch(), memory});
    return backend == Backend::cpu ? on_cpu("the custom policy chose the CPU") : on_gpu("the custom policy chose the GPU");
  }

  Verdict by_size() const {
    const Index points = problem_.points();
    const Index batch = problem_.batch();
    const Index large = policy_.sizes.large_points;
    const Index batched = policy_.sizes.batched_points;
    if (batch == 0) return on_cpu("the batch is empty");
    if (points >= large) return on_gpu(text("a transform of ", points, " points is large enough for the GPU (", large, " or more)"));
    if (batch == 1) return on_cpu(text("one transform of ", points, " points is too small for the GPU (below ", large, ")"));
    const std::string work = text("a batch of ", batch, " x ", points, " points is ");
    if (batch * points >= batched) return on_gpu(text(work, "large enough for the GPU (", batched, " or more in all)"));
    return on_cpu(text(work, "too small for the GPU (below ", batched, " in all)"));
  }

  /// Renting skis: stay on the CPU until the time so lost would have paid for the start.
  Verdict unless_sporadic(Verdict verdict, double saving) const {
    const Index runs = settings_.expected_runs;
    const double unpaid = machine_.gpu_started ? 0 : std::max(usual_start_seconds - machine_.seconds_lost, 0.0);
    const double gain = saving * static_cast<double>(runs);
    if (runs == 0 || gain >= unpaid + usual_plan_seconds) return verdict;
    verdict = on_cpu(text("over ", runs, runs == 1 ? " run" : " runs", " the GPU would save about ", core::seconds_text(gain), ", which does not repay ",
                          unpaid > 0 ? "starting CUDA (about " : "planning there (about ",
                          core::seconds_text(unpaid > 0 ? usual_start_seconds : usual_plan_seconds), ")"));
    verdict.seconds_lost = saving;
    return verdict;
  }

  const Problem& problem_;
  const Settings& settings_;
  const detail::PolicyState& policy_;
  Sites sites_;
  const MachineState& machine_;
  int cores_;
};

}  // namespace

Verdict decide(const Problem& problem, const Settings& settings, Sites sites, const MachineState& machine) {
  return Decider(problem, settings, sites, machine).by_policy();
}

Verdict fall_back(const Verdict& wanted, const Error& failure, const Problem& problem, const Settings& settings, int cores) {
  if (!wanted.may_fall_back) core::fail(failure.code(), wanted.reason, ", but ", core::cause(failure));
  return {usual_cpu_choice(problem, cores_for(settings, cores)), text(wanted.reason, ", but ", core::cause(failure), ", so the CPU runs it")};
}

}  // namespace crossfft::dispatch
