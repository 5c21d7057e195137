// One problem of the program's, which all its plans for that problem share: where it runs, and
// the library's plans for it.
#pragma once

#include <atomic>
#include <list>
#include <mutex>
#include <optional>

#include "core/system/timing.hpp"
#include "interop/fftw3/ledger.hpp"
#include "interop/fftw3/library.hpp"

namespace crossfft::fftw3 {

/// One plan's first few runs keep to one side, since programs compare them bit for bit.
struct FirstRuns {
  static constexpr int held = 3;

  std::atomic<int> count{0};
  std::atomic<Side> side{Side::fftw};
};

class Work {
 public:
  explicit Work(Request request);

  /// Why the request will never leave FFTW; null if it may.
  static const char* why_it_stays(const Request& request);

  const Request& request() const { return request_; }
  Side side() const { return side_; }
  bool has_planned() const { return has_planned_; }
  void count_plan() const;

  /// For when none of the program's plans is left: hands over those that have been given up.
  /// Returns whether it still holds one.
  bool release_unused_plans(std::list<LibraryPlan>& unused);

  template <class OnFftw>
  void run(FirstRuns& first, const Arrays& arrays, const OnFftw& on_fftw) {
    const Side side = side_for(first);
    const auto run_there = [&] {
      if (side != Side::fftw && run_in_library(side, arrays)) return side;
      on_fftw();
      return Side::fftw;
    };
    const bool judges = is_judged();
    if (!judges && entry_ == nullptr) {
      run_there();
      return;
    }
    const core::Stopwatch clock;
    const Side taken = run_there();
    const double seconds = clock.seconds();
    if (entry_ != nullptr) entry_->runs[static_cast<std::size_t>(taken)].add(seconds);
    if (judges) count(taken, seconds);
  }

 private:
  /// Of each of the library's two sides.
  enum class Stage { open, taken, closed };

  Side side_for(FirstRuns& first) {
    const int count = first.count.load(std::memory_order_relaxed);
    if (count < FirstRuns::held) first.count = count + 1;
    if (count > 0 && count < FirstRuns::held) return first.side;
    if (is_due_.load(std::memory_order_relaxed)) reconsider();
    const Side side = side_;
    if (count == 0) first.side = side;
    return side;
  }

  /// Most short runs are spared the clock. Threads may miscount them, which does no harm.
  bool is_judged() {
    if (is_settled_.load(std::memory_order_relaxed)) return false;
    const int spared = spared_runs_.load(std::memory_order_relaxed);
    if (spared > 0) spared_runs_.store(spared - 1, std::memory_order_relaxed);
    return spared <= 0;
  }

  bool run_in_library(Side side, const Arrays& arrays) noexcept;
  void count(Side side, double seconds) noexcept;
  void reconsider() noexcept;

  // These need the lock.
  bool has_earned_a_look() const;
  bool should_move() const;
  void plan_simd(std::string_view reason);
  void move_to_gpu(std::string_view reason);
  void set_stage(Side side, Stage stage, std::string_view reason);
  void publish();

  const Request request_;
  const int threads_;
  Ledger::Entry* const entry_;

  std::atomic<Side> side_{Side::fftw};
  std::atomic<bool> is_due_{false}, is_settled_{false}, has_planned_{false};
  std::atomic<int> spared_runs_{0};

  // Only ever tried: other threads go on as they were while one plans, and so does a forked child.
  std::mutex judging_;
  Stage simd_ = Stage::open, gpu_ = Stage::open;
  std::string simd_reason_, gpu_reason_;
  Account account_;
  double lost_ = 0;  // as far as the program's total knows
  std::optional<Forecast> forecast_;
  std::optional<Trial> trial_;
  LibraryPlan simd_plan_, gpu_plan_;
};

}  // namespace crossfft::fftw3
