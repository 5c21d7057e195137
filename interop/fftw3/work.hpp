// One problem of the program's, which all its plans for that problem share: where it runs, and
// the GPU's plan for it.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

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
  bool is_on_gpu() const { return place_ == Place::gpu; }
  bool has_gpu_plan() const { return place_ != Place::undecided && gpu_plan_; }
  void count_plan() const;

  /// For when none of the program's plans is left: the GPU's, if the problem has come back from
  /// there.
  GpuPlan take_unused_plan();

  template <class OnFftw>
  void run(const Arrays& arrays, const OnFftw& on_fftw) {
    if (place_ == Place::undecided) consider_moving();
    if (place_ == Place::gpu && run_on_gpu(arrays)) return;
    if (place_ == Place::fftw && entry_ == nullptr) return on_fftw();
    const Stopwatch watch;
    on_fftw();
    count_fftw(watch.seconds());
  }

 private:
  enum class Place { undecided, gpu, fftw };

  struct Stopwatch {
    std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

    double seconds() const {
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  };

  void consider_moving() noexcept;
  void move_to_gpu(std::string_view reason);
  bool run_on_gpu(const Arrays& arrays) noexcept;
  void count_fftw(double seconds);
  void settle(Place place, std::string_view reason);
  void explain(std::string_view reason) const;

  const Request request_;
  Ledger::Entry* const entry_;
  std::atomic<Place> place_{Place::undecided};

  // Only ever tried: other threads go on with FFTW while one plans, and so does a forked child.
  std::mutex judging_;
  Arbiter arbiter_;
  GpuPlan gpu_plan_;
};

}  // namespace crossfft::fftw3
