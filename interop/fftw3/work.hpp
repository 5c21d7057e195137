// One problem of the program's, which all its plans for that problem share: where it runs, and
// the GPU's plan for it.
#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "interop/fftw3/arbiter.hpp"
#include "interop/fftw3/ledger.hpp"
#include "interop/fftw3/request.hpp"

namespace crossfft::fftw3 {

class Work {
 public:
  explicit Work(Request request);

  /// False if the request can only ever run on FFTW, and no report wants it counted.
  static bool is_watched(const Request& request);
  /// Whether this thread is inside crossfft, which may itself be planning with FFTW.
  static bool is_inside_library();

  const Request& request() const { return request_; }
  bool holds_gpu_plan() const { return holds_gpu_plan_; }
  void count_plan() const;

  template <class OnFftw>
  void run(const Arrays& arrays, const OnFftw& on_fftw) noexcept {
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

  void choose_first_place();
  void consider_moving();
  void move_to_gpu(std::string_view reason);
  bool run_on_gpu(const Arrays& arrays);
  void count_fftw(double seconds);
  void settle(Place place, std::string_view reason);
  void explain(std::string_view reason) const;

  const Request request_;
  Ledger::Entry* const entry_;
  Transform transform_;
  std::atomic<Place> place_{Place::undecided};

  // Only ever tried: other threads go on with FFTW while one plans, and so does a forked child.
  std::mutex judging_;
  Arbiter arbiter_;
  bool one_run_repays_ = false;
  interop::AnyPlan gpu_plan_;
  std::atomic<bool> holds_gpu_plan_{false};
};

}  // namespace crossfft::fftw3
