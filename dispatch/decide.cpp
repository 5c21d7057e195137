#include "dispatch/decide.hpp"

#include <algorithm>

#include "core/system/failure.hpp"
#include "dispatch/cost/heuristics.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {
namespace {

using core::seconds_text;
using core::text;

// In less GPU memory than this, passes spend their time launching and the CPU is faster.
constexpr Index least_room_for_passes = 4 * core::MiB;

/// A transform's two sides, or one and cuFFT's usual work area.
Index gpu_bytes_for_one(const Problem& problem) { return 2 * problem.item_bytes(); }

bool brings_whole_transforms(const Choice& choice, Sites sites) {
  return choice.chunk_bytes > 0 && choice.kind != RouteKind::out_of_core &&
         !sites.any(Memory::device);
}

class Decider {
 public:
  Decider(const Problem& problem, const Settings& settings, Sites sites,
          const MachineState& machine)
      : problem_(problem),
        settings_(settings),
        policy_(*settings.policy),
        sites_(sites),
        machine_(machine),
        cores_(cores_for(settings, machine.cores)),
        memory_(sites.any(Memory::device)
                    ? Memory::device
                    : (sites.any(Memory::host) ? Memory::host : Memory::pinned)) {
    const bool modelled = memory_ != Memory::device || sites.in.memory == sites.out.memory;
    if (machine.model != nullptr && modelled && problem.batch() > 0) {
      estimates_ = machine.model->estimate(problem, memory_, cores_);
    }
  }

  Verdict decide() {
    Verdict verdict = by_policy();
    if (policy_.rule != Rule::forced) {
      verdict = within_memory(std::move(verdict), problem_, sites_, cores_, room());
    }
    if (verdict.estimates.empty()) verdict.estimates = std::move(estimates_);
    return verdict;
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
    return unless_sporadic(std::move(verdict), usual_saving_seconds(problem_, cores_),
                           usual_start_seconds);
  }

  Choice cpu_choice() const {
    const Estimate* const best = fastest(estimates_, Backend::cpu);
    return best != nullptr ? best->choice : usual_cpu_choice(problem_, cores_);
  }

  Verdict on_cpu(std::string reason) const { return {cpu_choice(), std::move(reason)}; }

  Verdict on_gpu(std::string reason) const {
    const Estimate* const best = fastest(estimates_, Backend::gpu);
    return {best != nullptr ? best->choice : usual_gpu_choice(problem_, sites_, cores_),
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
    if (memory_ == Memory::device || !routes::can_share(problem_)) {
      return on_gpu("the custom policy chose both, but only a batch in host memory can be shared");
    }
    const Estimate* const best = fastest(estimates_, Backend::both);
    return {best != nullptr
                ? best->choice
                : Choice{RouteKind::shared, cores_,
                         usual_chunk_bytes(problem_, RouteKind::pipelined), usual_gpu_share},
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
    if (gpu_bytes_for_one(problem_) > room()) weigh_passes();
    const double cpu_seconds = fastest(estimates_, Backend::cpu)->seconds;
    const double saving = cpu_seconds - fastest(estimates_)->seconds;
    Verdict verdict = cheapest(std::move(estimates_), "by this machine's profile");
    return unless_sporadic(std::move(verdict), saving, machine_.model->gpu_start_seconds());
  }

  /// Passes cross the link twice, and take the place of every other way through the GPU.
  void weigh_passes() {
    const Estimate whole = *fastest(estimates_, Backend::gpu);
    std::erase_if(estimates_,
                  [](const Estimate& estimate) { return estimate.choice.kind != RouteKind::cpu; });
    if (const auto passes =
            split_up({whole.choice, {}, cpu_choice()}, problem_, sites_, cores_, room())) {
      estimates_.push_back({passes->choice, 2 * whole.seconds});
    }
  }

  /// Renting skis: stay on the CPU until the time so lost would have paid for the start.
  Verdict unless_sporadic(Verdict verdict, double saving, double start_seconds) const {
    const Index runs = settings_.expected_runs;
    const double unpaid =
        machine_.gpu_started ? 0 : std::max(start_seconds - machine_.seconds_lost, 0.0);
    const double gain = saving * static_cast<double>(runs);
    if (!verdict.fallback || runs == 0 || gain >= unpaid + usual_plan_seconds) return verdict;
    const char* const cost = unpaid > 0 ? "starting CUDA" : "planning there";
    const std::string prospect =
        machine_.gpu_seen
            ? text("a GPU would save about ", seconds_text(gain), ", which does not repay ", cost,
                   " (about ", seconds_text(unpaid > 0 ? start_seconds : usual_plan_seconds), ")")
            : text("no GPU would repay ", cost, ", so none was looked for");
    return {*verdict.fallback, text("over ", runs, runs == 1 ? " run " : " runs ", prospect),
            std::nullopt, saving, std::move(verdict.estimates)};
  }

  Index room() const {
    const auto or_plenty = [](Index bytes) {
      return bytes > 0 ? bytes : std::numeric_limits<Index>::max();
    };
    return std::min(or_plenty(machine_.gpu_memory), or_plenty(settings_.device_memory_limit));
  }

  const Problem& problem_;
  const Settings& settings_;
  const detail::PolicyState& policy_;
  Sites sites_;
  const MachineState& machine_;
  int cores_;
  Memory memory_;
  Estimates estimates_;
};

}  // namespace

int cores_for(const Settings& settings, int cores) {
  return settings.threads > 0 ? static_cast<int>(std::min<Index>(settings.threads, cores)) : cores;
}

Verdict decide(const Problem& problem, const Settings& settings, Sites sites,
               const MachineState& machine) {
  return Decider(problem, settings, sites, machine).decide();
}

bool depends_on_free_memory(const Verdict& verdict, const Problem& problem, Sites sites) {
  return brings_whole_transforms(verdict.choice, sites) &&
         gpu_bytes_for_one(problem) > least_room_for_passes;
}

Verdict within_memory(Verdict verdict, const Problem& problem, Sites sites, int cores, Index room) {
  const Index bytes = gpu_bytes_for_one(problem);
  if (bytes <= room || !brings_whole_transforms(verdict.choice, sites)) return verdict;
  if (auto passes = split_up(verdict, problem, sites, cores, room)) {
    passes->estimates = std::move(verdict.estimates);
    return std::move(*passes);
  }
  return fall_back(
      std::move(verdict),
      Error(Errc::out_of_memory, text("one transform needs ", core::bytes_text(bytes),
                                      " on the GPU, where it may have ", core::bytes_text(room))));
}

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

std::optional<Verdict> split_up(const Verdict& wanted, const Problem& problem, Sites sites,
                                int cores, Index room) {
  if (sites.any(Memory::device) || (wanted.fallback && room < least_room_for_passes) ||
      !routes::can_split(problem)) {
    return std::nullopt;
  }
  const Index chunk_bytes = usual_chunk_bytes(
      problem, sites.any(Memory::host) ? RouteKind::staged : RouteKind::pipelined);
  return Verdict{{RouteKind::out_of_core, cores, chunk_bytes},
                 text(wanted.reason, "; it goes in passes, since it does not fit in ",
                      core::bytes_text(room), " of GPU memory"),
                 wanted.fallback};
}

Verdict fall_back(Verdict wanted, const Error& failure) {
  if (!wanted.fallback)
    core::fail(failure.code(), wanted.reason, ", but ", core::cause(failure.what()));
  return {*wanted.fallback,
          text(wanted.reason, ", but ", core::cause(failure.what()), ", so the CPU runs it"),
          std::nullopt, 0, std::move(wanted.estimates)};
}

}  // namespace crossfft::dispatch
