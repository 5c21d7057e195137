#pragma once

#include <crossfft/detail/export.hpp>
#include <memory>
#include <utility>

namespace crossfft {
namespace detail {
struct TaskState;
}

class [[nodiscard]] Task;

/// Work that `Plan::submit` has started. Tasks run side by side, in no promised order. One that is
/// default-constructed or moved from is ready.
class CROSSFFT_API Task {
 public:
  Task() = default;
  explicit Task(std::shared_ptr<detail::TaskState> state) : state_(std::move(state)) {}
  Task(Task&&) noexcept = default;

  Task& operator=(Task&& other) noexcept;  ///< Waits for its old work, and drops any error.
  ~Task();                                 ///< Waits for the work, and drops any error.

  /// Whether `wait` would return, or throw, at once.
  bool ready() const noexcept;

  /// Waits for the work, and throws what `execute` would have thrown.
  void wait() const;

 private:
  std::shared_ptr<detail::TaskState> state_;
};

}  // namespace crossfft
