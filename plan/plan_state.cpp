#include "plan/plan_state.hpp"

#include <cstdio>
#include <cstdlib>
#include <mutex>

#include "core/operation.hpp"
#include "core/system/failure.hpp"

namespace crossfft::detail {
namespace {

void log_decision(const core::Computation& work, routes::Sites sites, const Decision& decision) {
  const char* const wanted = std::getenv("CROSSFFT_LOG");
  if (wanted == nullptr || std::string_view(wanted) != "1") return;
  const std::string line = core::text(
      "crossfft: ", work.operation ? core::text(work.operation->name(), " of ") : "",
      describe(work.transforms), ", ", to_string(sites.in.memory), " to ",
      to_string(sites.out.memory), ": ", to_string(decision.backend), ", route ", decision.route,
      decision.engine.empty() ? "" : ", engine ", decision.engine, ", ", decision.threads,
      decision.threads == 1 ? " thread: " : " threads: ", decision.reason, "\n");
  std::fputs(line.c_str(), stderr);
}

}  // namespace

PlanState::PlanState(core::Description description, dispatch::Settings settings)
    : description_(std::move(description)),
      settings_(std::move(settings)),
      check_(description_),
      arena_(settings_.workspace ? settings_.workspace : std::make_shared<routes::Arena>()) {
  prepared(settings_.memory);
}

void PlanState::check_streams() const {
  for (const Entry& place : entries_) {
    if (const Prepared* const ready = place.ready) ready->route->throw_queued_error();
  }
}

const PlanState::Prepared& PlanState::prepare(routes::Sites sites) const {
  const routes::Sites aligned{{sites.in.memory}, {sites.out.memory}};
  const Prepared* const usual = sites == aligned ? nullptr : &prepared(aligned);

  const std::lock_guard lock(mutex_);
  Entry& place = entry(sites);
  if (place.ready != nullptr) return *place.owner;
  dispatch::Settings settings = settings_;
  settings.workspace = arena_;  // one for all routes, so that the memory limit holds for the plan
  const dispatch::Verdict verdict =
      dispatch::decide(description_.work, settings, sites,
                       dispatch::Hardware::here(*settings.policy), dispatch::Purpose::plan, usual);
  place.owner = std::make_unique<const Prepared>(Prepared{
      verdict, verdict.decision(), static_cast<std::uintptr_t>(verdict.route->alignment() - 1),
      static_cast<core::Index>(verdict.seconds_lost * 1e9)});
  log_decision(description_.work, sites, place.owner->shown);
  place.ready = place.owner.get();
  return *place.owner;
}

}  // namespace crossfft::detail
