#include "dispatch/settings.hpp"

#include "core/problem/records.hpp"
#include "dispatch/backends.hpp"

namespace crossfft {

Workspace::Workspace() : state_(std::make_shared<detail::WorkspaceState>()) {}

std::size_t Workspace::size() const { return state_ ? state_->size() : 0; }

dispatch::Settings dispatch::read_settings(const detail::OptionsRecord& given) {
  const auto record = core::upgraded(given);
  if (record.workspace != nullptr && !record.workspace->state()) {
    core::refuse("workspace has been moved from");
  }
  return {resolve(record.policy),
          core::enumerator(record.memory, Memory::device, "memory"),
          core::enumerator(record.effort, Effort::patient, "effort"),
          core::not_negative(record.threads, "threads"),
          core::not_negative(record.expected_runs, "expected_runs"),
          record.may_overwrite_input != 0,
          core::not_negative(record.device_memory_limit, "device_memory_limit"),
          record.workspace != nullptr ? record.workspace->state() : nullptr,
          wanted_engine(record.engine)};
}

}  // namespace crossfft
