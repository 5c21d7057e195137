#pragma once

#include <crossfft/options.hpp>

#include "dispatch/policy.hpp"
#include "routes/gpu/arena.hpp"

namespace crossfft::detail {

struct WorkspaceState : routes::Arena {};

}  // namespace crossfft::detail

namespace crossfft::dispatch {

/// Options, checked and as this library knows them.
struct Settings {
  std::shared_ptr<const detail::PolicyState> policy;
  Memory memory = Memory::host;
  Effort effort = Effort::quick;
  Index threads = 0;
  Index expected_runs = 0;
  bool may_overwrite_input = false;
  Index device_memory_limit = 0;
  std::shared_ptr<routes::Arena> workspace;  ///< null: the plan's own
  std::string_view engine{};                 ///< empty: the faster for the problem
};

Settings read_settings(const detail::OptionsRecord& given);

}  // namespace crossfft::dispatch
