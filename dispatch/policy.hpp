#pragma once

#include <crossfft/policy.hpp>

#include "dispatch/choice.hpp"
#include "dispatch/environment.hpp"

namespace crossfft::detail {

struct PolicyState {
  dispatch::Rule rule = dispatch::Rule::automatic;
  std::optional<int> named_device{};
  int worker = 0;
  SizeRule sizes{};
  std::function<Backend(const Request&)> choose{};
  dispatch::Choice choice{};
  bool from_environment = false;

  int device_among(core::Index gpus) const {
    return named_device.value_or(gpus > 0 ? static_cast<int>(worker % gpus) : 0);
  }
  /// On this machine, whose GPUs it may have to count.
  int device() const;
};

}  // namespace crossfft::detail

namespace crossfft::dispatch {

/// The policy in force: CROSSFFT_POLICY replaces `automatic`.
std::shared_ptr<const detail::PolicyState> resolve(const Policy* policy);

/// Takes exactly that route. For tests and benchmarks, which link the library's objects.
Policy forced(const Choice& choice);

}  // namespace crossfft::dispatch
