// One problem of the program's, which all its plans for that problem share: where it runs, and
// the GPU's plan for it.
#pragma once

#include <atomic>
#include <mutex>

#include "core/system/timing.hpp"
#include "interop/fftw3/arbiter.hpp"
#include "interop/fftw3/gpu_plan.hpp"
#include "interop/fftw3/ledger.hpp"

namespace crossfft::fftw3 {

class Work {
 public:
  explicit Work(Request request);

  /// Why the request will never leave FFTW; null if it may.
  static const char* why_it_stays(const Request& request);

  const Request& request() const { return request_; }
  bool is_on_gpu() const { return state_ == State::gpu; }
  bool has_gpu_plan() const { return state_ != State::undecided && gpu_plan_; }
  void count_plan() const;

  /// For when none of the program's plans is left: the GPU's, if the problem has come back from
  /// there.
  GpuPlan take_unused_plan();

  template <class OnFftw>
  void run(const Arrays& arrays, const OnFftw& on_fftw) {
    if (state_ == State::undecided) consider_moving();
    if (state_ == State::gpu && run_on_gpu(arrays)) return;
    if (state_ == State::fftw && entry_ == nullptr) return on_fftw();
    const core::Stopwatch clock;
    on_fftw();
    count_fftw(clock.seconds());
  }

 private:
  enum class State { undecided, gpu, fftw };

  void consider_moving() noexcept;
  void move_to_gpu(std::string_view reason);
  bool run_on_gpu(const Arrays& arrays) noexcept;
  void count_fftw(double seconds);
  void settle(State state, std::string_view reason);
  void explain(std::string_view reason) const;

  const Request request_;
  Ledger::Entry* const entry_;
  std::atomic<State> state_{State::undecided};

  // Only ever tried: other threads go on with FFTW while one plans, and so does a forked child.
  std::mutex judging_;
  Arbiter arbiter_;
  GpuPlan gpu_plan_;
};

}  // namespace crossfft::fftw3
