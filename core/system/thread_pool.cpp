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

struct alignas(64) Team::Invitation {
  std::atomic<bool> taken{false};
  std::atomic<int> seats{0};
  std::atomic<int> finished{0};
  void (*work)(void*) = nullptr;
  void* context = nullptr;
  femode_t mode{};
};

namespace {

// Waking a sleeper costs tens of microseconds, so workers stay alert across back-to-back calls.
constexpr std::chrono::microseconds alert_time{200};

// Of the pool's threads, from 1.
thread_local int own_number = 0;

int k_wake = getenv("K_WAKE") ? atoi(getenv("K_WAKE")) : 1, k_hes = getenv("K_HES") ? atoi(getenv("K_HES")) : 32;
class Pool {
 public:
  /// Null if too many teams are at work already.
  Team::Invitation* invite(int helpers, void (*work)(void*), void* context) {
    for (Team::Invitation& invitation : invitations_) {
      if (invitation.taken.load(std::memory_order_relaxed) || invitation.taken.exchange(true)) {
        continue;
      }
      hire(std::max(helpers, std::min(wanted_ += helpers, claimed_cores() - 1)));
      invitation.work = work;
      invitation.context = context;
      invitation.mode = float_mode();
      invitation.finished.store(0, std::memory_order_relaxed);
      invitation.seats = helpers;
      ++posted_;
      if (workers_ - sleepers_ < wanted_ || !k_wake) wake_one();
      return &invitation;
    }
    return nullptr;
  }

  void dismiss(Team::Invitation& invitation, int helpers) {
    const int came = helpers - invitation.seats.exchange(0);
    for (Backoff backoff; invitation.finished.load(std::memory_order_acquire) < came;) {
      backoff.pause();
    }
    wanted_ -= helpers;
    invitation.taken.store(false, std::memory_order_release);
  }

 private:
  void hire(int count) noexcept {
    if (workers_.load(std::memory_order_relaxed) >= count) return;
    const std::lock_guard lock(hiring_);
    // Fewer workers are slower, not wrong.
    while (workers_ < count && start_thread([this, number = workers_ + 1] { serve(number); })) ++workers_;
  }

  void wake_one() {
    if (sleepers_ > 0) posted_.notify_one();
  }

  bool help() {
    for (Team::Invitation& invitation : invitations_) {
      int seats = invitation.seats.load(std::memory_order_acquire);
      while (seats > 0 && !invitation.seats.compare_exchange_weak(seats, seats - 1)) {
      }
      if (seats == 0) continue;
      // Workers wake each other, which spares the caller a system call for each.
      for (int more = std::min(seats - 1, 2); more > 0 && (workers_ - sleepers_ < wanted_ || !k_wake); --more) wake_one();
      fesetmode(&invitation.mode);
      invitation.work(invitation.context);
      invitation.finished.fetch_add(1, std::memory_order_release);
      return true;
    }
    return false;
  }

  [[noreturn]] void serve(int number) {
    own_number = number;
    while (true) {
      spread_over_cores();
      const std::uint32_t seen = posted_;
      // The same few threads should serve a small team each time, since they have its data.
      for (int turn = 0; turn < k_hes && number > wanted_.load(std::memory_order_relaxed); ++turn) Backoff().pause();
      if (help()) continue;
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

  std::array<Team::Invitation, 32> invitations_;
  alignas(64) std::atomic<std::uint32_t> posted_{0};
  alignas(64) std::atomic<int> sleepers_{0};
  std::atomic<int> wanted_{0};
  std::atomic<int> workers_{0};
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

Shares::Shares(Index count, int workers) : shares_(workers) {
  for (int worker = 0; worker < workers; ++worker) {
    shares_[worker].next.store(count * worker / workers, std::memory_order_relaxed);
    shares_[worker].end = count * (worker + 1) / workers;
  }
}

int Shares::join() {
  // A team has no more threads than there are shares, so one is free.
  for (std::size_t place = own_number;; ++place) {
    if (!shares_[place % shares_.size()].has_worker.exchange(true, std::memory_order_relaxed)) {
      return static_cast<int>(place % shares_.size());
    }
  }
}

void Backoff::pause() {
  constexpr int spins_before_yielding = 256;
  if (spins_ == spins_before_yielding) return std::this_thread::yield();
  ++spins_;
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

Team::Team(int helpers, void (*work)(void*), void* context) : helpers_(helpers) {
  if (helpers > 0) invitation_ = of_this_process<Pool>().invite(helpers, work, context);
}

Team::~Team() {
  if (invitation_ != nullptr) of_this_process<Pool>().dismiss(*invitation_, helpers_);
}

}  // namespace crossfft::core
