// The threads that every plan shares. Callers always do their own work and only accept help, so
// loops may nest or run side by side, and none depends on a worker existing.
#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <vector>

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

/// Indices dealt out in a run to each worker. A thread takes the run that it had last time, whose
/// data is then still in its core's cache, and helps with the others once that is done.
class Shares {
 public:
  Shares(Index count, int workers);

  /// Makes the calling thread a worker.
  int join();
  /// The next index of that worker's run; -1 if none is left.
  Index take(int worker) {
    Share& share = shares_[worker];
    if (share.next.load(std::memory_order_relaxed) >= share.end) return -1;
    const Index index = share.next.fetch_add(1, std::memory_order_relaxed);
    return index < share.end ? index : -1;
  }

 private:
  struct alignas(line_bytes) Share {
    std::atomic<Index> next;
    Index end;
    std::atomic<bool> has_worker;
  };

  std::vector<Share> shares_;
};

/// Calls `body(i, worker)` for each i below `count`. No worker has two at once.
template <class Body>
void share_out(Index count, int workers, const Body& body) {
  if (workers <= 1 || count <= 1) {
    for (Index i = 0; i < count; ++i) body(i, 0);
    return;
  }
  workers = static_cast<int>(std::min<Index>(workers, count));
  Shares shares(count, workers);
  std::atomic<bool> failed{false};
  std::exception_ptr failure;
  auto work = [&]() noexcept {
    try {
      const int worker = shares.join();
      for (int other = worker; other < worker + workers; ++other) {
        for (Index i = 0; (i = shares.take(other % workers)) >= 0;) body(i, worker);
      }
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  };
  {
    const Team team(workers - 1, work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace crossfft::core
