#pragma once

#include <crossfft/detail/export.hpp>
#include <crossfft/detail/records.hpp>
#include <crossfft/policy.hpp>
#include <crossfft/view.hpp>
#include <cstddef>
#include <memory>
#include <optional>

namespace crossfft {

/// How hard FFTW searches for a fast plan: not at all, for about 2 s, or for about 20 s.
enum class Effort { quick, measure, patient };

/// The code that transforms on the CPU: the faster for the problem, crossfft's own, or FFTW.
enum class Engine { automatic, simd, fftw };

namespace detail {
struct WorkspaceState;
}

/// GPU scratch memory shared by plans, which then take turns. Copies are the same workspace.
class CROSSFFT_API Workspace {
 public:
  Workspace();

  /// Bytes of GPU memory held: what the most demanding of its plans needs.
  std::size_t size() const;

  const std::shared_ptr<detail::WorkspaceState>& state() const noexcept { return state_; }

 private:
  std::shared_ptr<detail::WorkspaceState> state_;
};

/// How a transform is computed. No option changes its result beyond rounding.
struct Options {
  Policy policy = Policy::automatic();
  Memory memory = Memory::host;  ///< where the data is expected; others are prepared on first use
  Effort effort = Effort::quick;
  Count threads = 0;                     ///< most CPU threads to use; 0: the library chooses
  Count expected_runs = 0;               ///< 0: many
  bool may_overwrite_input = false;      ///< allows faster routes that destroy the input
  Count device_memory_limit = 0;         ///< bytes of GPU memory the plan may hold; 0: what is free
  std::optional<Workspace> workspace{};  ///< default: the plan's own
  Engine engine = Engine::automatic;     ///< `CROSSFFT_ENGINE` replaces `automatic`
};

namespace detail {

inline OptionsRecord record(const Options& o) {
  return {sizeof(OptionsRecord),
          &o.policy,
          code(o.memory),
          code(o.effort),
          o.threads,
          o.expected_runs,
          code(o.may_overwrite_input),
          o.device_memory_limit,
          o.workspace ? &*o.workspace : nullptr,
          code(o.engine)};
}

}  // namespace detail
}  // namespace crossfft
