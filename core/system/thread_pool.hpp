// The threads that every plan shares. Callers always do their own work and only accept help, so
// loops may nest or run side by side, and none depends on a worker existing.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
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

/// Invites up to `helpers` workers to call `work(team, seat)`, which must not throw, in the
/// caller's floating-point mode. Destruction withdraws the invitation and waits for those who came.
///
/// Seats count from 1, since 0 is the caller's. A worker takes the same seat each time if it can.
class Team {
 public:
  static constexpr int most_seats = 512;

  struct Invitation;
  using Call = void (*)(const void* work, Invitation& team, int seat);

  template <class Work>
  Team(int helpers, const Work& work)
      : Team(helpers, &work, [](const void* erased, Invitation& team, int seat) {
          (*static_cast<const Work*>(erased))(team, seat);
        }) {}
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  /// Null if nobody could be invited.
  Invitation* invitation() const { return invitation_; }

  /// Each seat has a few tickets, which any member may take. Returns the next one's number, or
  /// `count` if that many are gone.
  static int take_ticket(Invitation& team, int seat, int count);
  static constexpr int most_tickets = 8;

  /// Waits a little for the other members to take their own tickets. Their data is in their caches,
  /// and would take several times as long here, and again for them in the next run.
  static void let_others_finish(Invitation& team, int tickets,
                                std::chrono::steady_clock::time_point start);

 private:
  Team(int helpers, const void* work, Call call);

  Invitation* invitation_ = nullptr;
};

/// Keeps the first exception of a team's members.
class FirstFailure {
 public:
  template <class Work>
  void guard(const Work& work) noexcept {
    try {
      work();
    } catch (...) {
      if (!failed_.exchange(true)) failure_ = std::current_exception();
    }
  }
  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  std::atomic<bool> failed_{false};
  std::exception_ptr failure_;
};

/// Calls `body(i)` for each i below `count`, in about that order, on at most `threads` threads.
template <class Body>
void parallel_for(Index count, int threads, const Body& body) {
  if (threads <= 1 || count <= 1) {
    for (Index i = 0; i < count; ++i) body(i);
    return;
  }
  std::atomic<Index> next{0};
  FirstFailure failure;
  const auto work = [&](auto&&...) {
    failure.guard([&] {
      for (Index i = next++; i < count; i = next++) body(i);
    });
    next = count;
  };
  {
    const Team team(static_cast<int>(std::min<Index>(threads, count)) - 1, work);
    work();
  }
  failure.rethrow();
}

/// From one worker's scratch memory to the next. A core prefetches to the end of a page and into
/// the next, and would keep taking lines from its neighbour.
constexpr Index worker_pitch(Index bytes, int workers) {
  return workers > 1 && bytes > 0 ? bytes + 8 * KiB : bytes;
}

/// Calls `body(i, worker)` for each i below `count`. No worker has two at once. Each starts with
/// the same run of indices every time, whose data is then still in its core's cache, and goes on
/// to help with the others.
template <class Body>
void share_out(Index count, int workers, const Body& body) {
  const auto alone = [&] {
    for (Index i = 0; i < count; ++i) body(i, 0);
  };
  if (workers <= 1 || count <= 1) return alone();
  const auto seats = static_cast<int>(std::min<Index>({workers, count, Team::most_seats}));
  const auto tickets = static_cast<int>(std::min<Index>(count / seats, Team::most_tickets));
  FirstFailure failure;
  const auto work = [count, seats, tickets, &body, &failure](Team::Invitation& team, int worker) {
    failure.guard([&] {
      const auto start = std::chrono::steady_clock::now();
      for (int turn = 0; turn < seats; ++turn) {
        const int seat = (worker + turn) % seats;
        if (turn == 1) Team::let_others_finish(team, tickets, start);
        for (int ticket = 0; (ticket = Team::take_ticket(team, seat, tickets)) < tickets;) {
          const Index part = seat * tickets + ticket;
          const Index end = count * (part + 1) / (seats * tickets);
          for (Index i = count * part / (seats * tickets); i < end; ++i) body(i, worker);
        }
      }
    });
  };
  {
    const Team team(seats - 1, work);
    team.invitation() != nullptr ? work(*team.invitation(), 0) : alone();
  }
  failure.rethrow();
}

}  // namespace crossfft::core
