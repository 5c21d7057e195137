#include "core/system/thread_pool.hpp"

#include <pthread.h>

#include <array>
#include <chrono>
#include <csignal>
#include <mutex>
#include <thread>

#include "core/system/float_mode.hpp"
#include "core/system/fork.hpp"
#include "core/system/host.hpp"

namespace crossfft::core {

// A cache line takes about 0.1 us to pass between cores. So no line here has many writers, and an
// invitation need not clear its seats: it tells their old values by its number.
struct alignas(line_bytes) Team::Invitation {
  struct alignas(line_bytes) Seat {
    /// An invitation's number while the seat is taken, and then one more.
    std::atomic<std::uint64_t> visit{0};
    std::atomic<std::uint64_t> tickets{0};
  };

  static bool is_open(std::uint64_t number) { return number % 2 == 1; }

  std::atomic<std::uint64_t> number{0};
  std::atomic<int> helpers{0};
  std::uint64_t first_ticket = 0;
  const void* work = nullptr;
  Call call = nullptr;
  femode_t mode{};
  std::unique_ptr<std::array<Seat, most_seats>> seats;
  alignas(line_bytes) std::atomic<bool> taken{false};
};

namespace {

using Invitation = Team::Invitation;

// Waking a sleeper costs tens of microseconds, so workers stay alert across back-to-back calls.
constexpr std::chrono::microseconds alert_time{200};

class Pool {
 public:
  /// Null if too many teams are at work already.
  Invitation* invite(int helpers, const void* work, Team::Call call) {
    for (Invitation& invitation : invitations_) {
      if (invitation.taken.load(std::memory_order_relaxed) || invitation.taken.exchange(true)) {
        continue;
      }
      if (!invitation.seats) {
        invitation.seats.reset(new (std::nothrow) decltype(invitation.seats)::element_type);
      }
      if (!invitation.seats) {
        invitation.taken = false;
        break;
      }
      const int wanted = wanted_ += helpers;
      hire(std::max(helpers, std::min(wanted, claimed_cores() - 1)));
      const auto used = static_cast<int>(&invitation - invitations_.data()) + 1;
      for (int known = used_; known < used && !used_.compare_exchange_weak(known, used);) {
      }
      invitation.first_ticket += Team::most_tickets;
      invitation.work = work;
      invitation.call = call;
      invitation.mode = float_mode();
      invitation.helpers.store(helpers, std::memory_order_relaxed);
      invitation.number.store(invitation.number.load(std::memory_order_relaxed) + 1,
                              std::memory_order_release);
      last_wanted_.store(wanted, std::memory_order_relaxed);
      ++posted_;
      wake_one_if_needed();
      return &invitation;
    }
    return nullptr;
  }

  void dismiss(Invitation& invitation) {
    const int helpers = invitation.helpers.load(std::memory_order_relaxed);
    // A worker takes its seat and then reads the number, so one of the two sees the other.
    const std::uint64_t number = invitation.number++;
    for (int seat = 1; seat <= helpers; ++seat) {
      for (Backoff backoff; (*invitation.seats)[seat].visit == number;) backoff.pause();
    }
    wanted_ -= helpers;
    invitation.taken.store(false, std::memory_order_release);
  }

 private:
  void hire(int count) noexcept {
    if (workers_.load(std::memory_order_relaxed) >= count) return;
    const std::lock_guard lock(hiring_);
    // Fewer workers are slower, not wrong.
    while (workers_ < count && start_thread([this, rank = workers_.load()] { serve(rank); })) {
      ++workers_;
    }
  }

  void wake_one_if_needed() {
    if (const int sleepers = sleepers_; sleepers > 0 && workers_ - sleepers < wanted_) {
      posted_.notify_one();
    }
  }

  void help(Invitation& invitation, int rank) {
    const std::uint64_t number = invitation.number.load(std::memory_order_acquire);
    if (!Invitation::is_open(number)) return;
    const int helpers = invitation.helpers.load(std::memory_order_relaxed);
    for (int turn = 0; turn < helpers; ++turn) {
      const int seat = 1 + (rank + turn) % helpers;
      auto& visit = (*invitation.seats)[seat].visit;
      std::uint64_t last = visit.load(std::memory_order_relaxed);
      if (Invitation::is_open(last) || last > number ||
          !visit.compare_exchange_strong(last, number)) {
        continue;
      }
      if (invitation.number == number) {
        // Workers wake each other, which spares the caller a system call for each.
        wake_one_if_needed();
        wake_one_if_needed();
        fesetmode(&invitation.mode);
        invitation.call(invitation.work, invitation, seat);
      }
      visit.store(number + 1, std::memory_order_release);
      return;
    }
  }

  [[noreturn]] void serve(int rank) {
    while (true) {
      spread_over_cores();
      const std::uint32_t seen = posted_;
      // A small team should get the same few workers each time, since they have its data.
      constexpr int spare_workers_pauses = 32;
      if (Backoff backoff; rank >= last_wanted_.load(std::memory_order_relaxed)) {
        for (int turn = 0; turn < spare_workers_pauses; ++turn) backoff.pause();
      }
      const int used = used_;
      for (int i = 0; i < used; ++i) help(invitations_[i], rank);
      const auto bedtime = std::chrono::steady_clock::now() + alert_time;
      for (Backoff backoff; posted_ == seen && std::chrono::steady_clock::now() < bedtime;) {
        backoff.pause();
      }
      if (posted_ != seen) continue;
      ++sleepers_;
      posted_.wait(seen);
      --sleepers_;
    }
  }

  std::array<Invitation, 32> invitations_;
  alignas(line_bytes) std::atomic<std::uint32_t> posted_{0};
  std::atomic<int> last_wanted_{0};
  alignas(line_bytes) std::atomic<int> wanted_{0};  // by all the teams
  alignas(line_bytes) std::atomic<int> sleepers_{0};
  std::atomic<int> workers_{0};
  std::atomic<int> used_{0};  // of the invitations, ever
  std::mutex hiring_;
};

}  // namespace

bool start_thread(const std::function<void()>& work) noexcept {
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  bool started = true;
  try {
    claim_cores();
    std::thread([work] {
      pthread_setname_np(pthread_self(), "crossfft");
      spread_over_cores();
      work();
    }).detach();
  } catch (const std::exception&) {
    started = false;
  }
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return started;
}

void Backoff::pause() {
  constexpr int spins_before_yielding = 256;
  if (spins_ == spins_before_yielding) return std::this_thread::yield();
  ++spins_;
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

Team::Team(int helpers, const void* work, Call call) {
  helpers = std::min(helpers, most_seats - 1);
  if (helpers > 0) invitation_ = of_this_process<Pool>().invite(helpers, work, call);
}

Team::~Team() {
  if (invitation_ != nullptr) of_this_process<Pool>().dismiss(*invitation_);
}

void Team::let_others_finish(Invitation& team, int tickets,
                             std::chrono::steady_clock::time_point start) {
  const auto now = std::chrono::steady_clock::now();
  const auto deadline = now + std::min<std::chrono::nanoseconds>(now - start, alert_time / 2);
  for (int seat = 0; seat <= team.helpers.load(std::memory_order_relaxed); ++seat) {
    const auto& other = (*team.seats)[seat].tickets;
    for (Backoff backoff; other.load(std::memory_order_relaxed) != team.first_ticket + tickets;
         backoff.pause()) {
      if (std::chrono::steady_clock::now() >= deadline) return;
    }
  }
}

int Team::take_ticket(Invitation& team, int seat, int count) {
  auto& tickets = (*team.seats)[seat].tickets;
  for (std::uint64_t last = tickets.load(std::memory_order_relaxed);;) {
    const std::uint64_t next = std::max(last, team.first_ticket);
    const auto ticket = static_cast<int>(next - team.first_ticket);
    if (ticket == count ||
        tickets.compare_exchange_weak(last, next + 1, std::memory_order_relaxed)) {
      return ticket;
    }
  }
}

}  // namespace crossfft::core
