// The threads that every plan shares. Callers always do their own work and only accept help, so
// loops may nest or run side by side, and none depends on a worker existing.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>

#include "core/problem/element.hpp"

namespace crossfft::core {

/// A thread for the rest of the process, with signals blocked: they are the host program's
/// business.
bool start_thread(const std::function<void()>& work) noexcept;

/// Waits politely in a polling loop: first by pausing, then by yielding the core.
class Backoff {
 public:
  void pause();
  void reset() { spins_ = 0; }

 private:
  int spins_ = 0;
};

/// Invites up to `helpers` workers to call `work()`, which must not throw, in the caller's
/// floating-point mode. Destruction withdraws the invitation and waits for those who came.
class Team {
 public:
  template <class Work>
  Team(int helpers, Work& work)
      : Team(
            helpers, [](void* context) { (*static_cast<Work*>(context))(); }, &work) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  struct Invitation;

 private:
  Team(int helpers, void (*work)(void*), void* context);

  Invitation* invitation_ = nullptr;
  int helpers_;
};

/// Calls `body(i)` for each i below `count`, on at most `threads` threads.
template <class Body>
void parallel_for(Index count, int threads, const Body& body) {
  if (threads <= 1 || count <= 1) {
    for (Index i = 0; i < count; ++i) body(i);
    return;
  }
  std::atomic<Index> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  auto work = [&]() noexcept {
    try {
      for (Index i = next++; i < count; i = next++) body(i);
    } catch (...) {
      next = count;
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    const Team team(static_cast<int>(std::min<Index>(threads, count)) - 1, work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

/// Calls `body(i, worker)` for each i below `count`. No worker has two at once.
template <class Body>
void share_out(Index count, int workers, const Body& body) {
  std::atomic<Index> next{workers};
  parallel_for(workers, workers, [&](Index worker) {
    for (Index index = worker; index < count; index = next++) body(index, worker);
  });
}

}  // namespace crossfft::core
