#include "plan/plan_state.hpp"

#include <mutex>

namespace crossfft::detail {

PlanState::PlanState(core::Description description, dispatch::Settings settings)
    : description_(std::move(description)),
      settings_(std::move(settings)),
      check_(description_),
      arena_(settings_.workspace ? settings_.workspace : std::make_shared<routes::Arena>()) {
  prepared(settings_.memory);
}

void PlanState::check_streams() const {
  for (const Entry& place : entries_) {
    if (const dispatch::Prepared* const ready = place.ready) ready->route->throw_queued_error();
  }
}

const dispatch::Prepared& PlanState::prepare(routes::Sites sites) const {
  // Misaligned data follows the decision that was taken for aligned data.
  const routes::Sites aligned{{sites.in.memory}, {sites.out.memory}};
  const dispatch::Prepared* const model = sites == aligned ? nullptr : &prepared(aligned);

  const std::lock_guard lock(mutex_);
  Entry& place = entry(sites);
  if (place.ready == nullptr) {
    const core::Problem& problem = description_.problem;
    dispatch::Settings settings = settings_;
    settings.workspace =
        arena_;  // one for all routes, so that device_memory_limit holds for the plan
    dispatch::Verdict verdict =
        model != nullptr ? model->verdict : decide_here(problem, settings, sites);
    place.owner = std::make_unique<const dispatch::Prepared>(
        dispatch::prepare(problem, settings, sites, std::move(verdict)));
    place.ready = place.owner.get();
  }
  return *place.owner;
}

}  // namespace crossfft::detail
