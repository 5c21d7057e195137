#include "dispatch/prepare.hpp"

#include <cstdio>
#include <cstdlib>

#include "core/host.hpp"
#include "core/records.hpp"
#include "core/validate.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/build.hpp"

namespace crossfft {
namespace dispatch {
namespace {

constinit std::atomic<Index> nanoseconds_lost{0};

bool needs_gpu(const Verdict& verdict, Sites sites) { return verdict.choice.kind != RouteKind::cpu || sites.any(Memory::device); }

/// `why_no_gpu()` is called only if the answer matters.
template <class WhyNoGpu>
Verdict decide_with(const Problem& problem, const Settings& settings, Sites sites, const MachineState& machine, WhyNoGpu why_no_gpu) {
  Verdict verdict = decide(problem, settings, sites, machine);
  if (!needs_gpu(verdict, sites)) return verdict;
  if (const std::string absent = why_no_gpu(); !absent.empty()) {
    if (verdict.choice.kind == RouteKind::cpu) verdict.reason = "the data is to be on a GPU";
    return fall_back(verdict, Error(Errc::no_device, absent), problem, settings, machine.cores);
  }
  const Index room = std::min(machine.gpu_memory > 0 ? machine.gpu_memory : core::max_elements,
                              settings.device_memory_limit > 0 ? settings.device_memory_limit : core::max_elements);
  if (sites.any(Memory::device) || verdict.choice.chunk_bytes == 0 || 2 * problem.item_bytes() <= room) return verdict;
  const Error full(Errc::out_of_memory, core::text("one transform needs ", core::bytes_text(2 * problem.item_bytes()), " on the GPU, where it may have ", core::bytes_text(room)));
  return fall_back(verdict, full, problem, settings, machine.cores);
}

Decision decision_of(const Verdict& verdict) {
  return {backend_of(verdict.choice.kind), name_of(verdict.choice.kind), verdict.reason, verdict.choice.threads};
}

void log(const Problem& problem, Sites sites, const Decision& decision) {
  const char* const wanted = std::getenv("CROSSFFT_LOG");
  if (wanted == nullptr || std::string_view(wanted) != "1") return;
  const std::string line = core::text("crossfft: ", describe(problem), ", ", to_string(sites.in.memory), " to ", to_string(sites.out.memory), ": ",
                                      to_string(decision.backend), ", route ", decision.route, ", ", decision.threads,
                                      decision.threads == 1 ? " thread: " : " threads: ", decision.reason, "\n");
  std::fputs(line.c_str(), stderr);
}

}  // namespace

void count_lost(Index nanoseconds) { nanoseconds_lost.fetch_add(nanoseconds, std::memory_order_relaxed); }

Verdict decide_here(const Problem& problem, const Settings& settings, Sites sites) {
  const MachineState machine{.cores = core::usable_cores(), .gpu_started = platform().started(), .seconds_lost = static_cast<double>(nanoseconds_lost) * 1e-9};
  return decide_with(problem, settings, sites, machine, [&] { return why_no_device(settings.policy->device); });
}

Prepared prepare(const Problem& problem, const Settings& settings, Sites sites, Verdict verdict) {
  std::unique_ptr<routes::Route> route;
  try {
    route = build(problem, settings, sites, verdict.choice);
  } catch (const Error& failure) {
    if (!verdict.may_fall_back || failure.code() == Errc::invalid_argument) throw;
    verdict = fall_back(verdict, failure, problem, settings, core::usable_cores());
    route = build(problem, settings, sites, verdict.choice);
  }
  const Decision decision = decision_of(verdict);
  log(problem, sites, decision);
  const auto misalignment = static_cast<std::uintptr_t>(route->alignment() - 1);
  const auto lost = static_cast<Index>(verdict.seconds_lost * 1e9);
  return {std::move(verdict), decision, std::move(route), misalignment, lost};
}

}  // namespace dispatch

std::shared_ptr<const Decision> detail::decide(Element in, Element out, const TransformRecord& transform, const OptionsRecord& options,
                                               const MachineRecord* machine) {
  using namespace dispatch;
  const Settings settings = read_settings(options);
  const Problem problem = core::validate(in, out, core::read_transform(transform), settings.may_overwrite_input).problem;
  const Sites sites{{settings.memory}, {settings.memory}};
  if (machine == nullptr) return std::make_shared<const Decision>(decision_of(decide_here(problem, settings, sites)));

  const auto described = core::upgraded(*machine);
  const Index cores = std::min<Index>(core::not_negative(described.cores, "cores"), 1 << 16);
  const bool has_gpu = settings.policy->device < core::not_negative(described.gpus, "gpus");
  const MachineState state{.cores = cores > 0 ? static_cast<int>(cores) : core::usable_cores(),
                           .no_gpu_reason = has_gpu ? "" : "the described machine has no such GPU",
                           .gpu_memory = core::not_negative(described.gpu_memory, "gpu_memory"),
                           .gpu_started = described.gpu_started != 0};
  return std::make_shared<const Decision>(decision_of(decide_with(problem, settings, sites, state, [&] { return state.no_gpu_reason; })));
}

}  // namespace crossfft
