// The drop-in's use of crossfft, which it opens only once a problem may move. Preloaded with the
// drop-in, the library would bring the system's C++ runtime into programs that need a newer one.
#pragma once

#include <crossfft/crossfft.h>
#include <memory>

#include "interop/fftw3/arbiter.hpp"
#include "interop/fftw3/request.hpp"

namespace crossfft::fftw3 {

struct Outcome {
  crossfft_status status = CROSSFFT_OK;
  std::string cause{};
};

// Requests must have no `why_only_fftw`. `threads` is the most that the simd engine may use.

/// This starts no thread and no GPU.
Forecast forecast_for(const Request& request, int threads);

/// On the simd engine, or on the GPU.
class LibraryPlan {
 public:
  Outcome make(const Request& request, Side side, int threads);
  crossfft_status run(const Arrays& arrays) const;

  explicit operator bool() const { return plan_ != nullptr; }

 private:
  struct Destroy {
    void operator()(crossfft_plan* plan) const;
  };

  std::unique_ptr<crossfft_plan, Destroy> plan_;
  bool is_on_gpu_ = false;
  std::size_t in_size_ = 0, out_size_ = 0;
};

/// Of this thread's last call that failed.
std::string last_cause();

/// Whether this thread is inside crossfft, which may itself be planning with FFTW.
bool is_inside_library();

}  // namespace crossfft::fftw3
