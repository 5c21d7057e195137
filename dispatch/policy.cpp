#include "dispatch/policy.hpp"

#include <limits>

#include "core/problem/records.hpp"
#include "dispatch/backends.hpp"

namespace crossfft {
namespace {

using detail::PolicyState;
using dispatch::Rule;

Policy policy_of(PolicyState state) {
  return Policy(std::make_shared<const PolicyState>(std::move(state)));
}

int index_from(core::Index number, const char* field) {
  return static_cast<int>(
      std::min<core::Index>(core::not_negative(number, field), std::numeric_limits<int>::max()));
}

}  // namespace

const char* to_string(Backend backend) {
  if (backend == Backend::both) return "both";
  return backend == Backend::cpu ? "cpu" : "gpu";
}

Policy Policy::cpu() { return policy_of({.rule = Rule::cpu}); }

Policy Policy::measure() { return policy_of({.rule = Rule::measure}); }

Policy Policy::gpu() { return policy_of({.rule = Rule::gpu}); }

Policy Policy::gpu(Count device) {
  return policy_of({.rule = Rule::gpu, .named_device = index_from(device, "device")});
}

Policy Policy::for_worker(Count worker) const {
  PolicyState state = *dispatch::resolve(this);
  state.worker = index_from(worker, "worker");
  return policy_of(std::move(state));
}

int Policy::device() const { return state_ ? state_->device() : 0; }

int PolicyState::device() const {
  return device_among(worker > 0 && !named_device ? dispatch::platform().device_count() : 1);
}

Policy Policy::from_rule(const detail::SizeRuleRecord& rule) {
  const auto record = core::upgraded(rule);
  return policy_of({.rule = Rule::by_size,
                    .sizes = {core::not_negative(record.large_points, "large_points"),
                              core::not_negative(record.batched_points, "batched_points")}});
}

Policy Policy::custom(std::function<Backend(const Request&)> choose) {
  if (!choose) core::refuse("Policy::custom was given an empty function");
  return policy_of({.rule = Rule::custom, .choose = std::move(choose)});
}

Policy dispatch::forced(const Choice& choice) {
  return policy_of({.rule = Rule::forced, .choice = choice});
}

std::shared_ptr<const PolicyState> dispatch::resolve(const Policy* policy) {
  if (policy != nullptr && policy->state()) return policy->state();
  const Rule rule = rule_of_environment([](const std::string& why) -> Rule { core::refuse(why); });
  return std::make_shared<const PolicyState>(
      PolicyState{.rule = rule, .from_environment = rule != Rule::automatic});
}

}  // namespace crossfft
