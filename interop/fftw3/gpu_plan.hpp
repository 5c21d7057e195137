// The drop-in's use of crossfft, which it opens only once a problem is to move. Preloaded with the
// drop-in, the library would bring the system's C++ runtime into programs that need a newer one.
#pragma once

#include <crossfft/crossfft.h>
#include <memory>

#include "interop/fftw3/request.hpp"

namespace crossfft::fftw3 {

struct Outcome {
  crossfft_status status = CROSSFFT_OK;
  std::string cause{};
};

class GpuPlan {
 public:
  /// The request must have no `why_only_fftw`.
  Outcome make(const Request& request);
  Outcome run(const Arrays& arrays) const;

  explicit operator bool() const { return plan_ != nullptr; }

 private:
  struct Destroy {
    void operator()(crossfft_plan* plan) const;
  };

  std::unique_ptr<crossfft_plan, Destroy> plan_;
};

/// Whether this thread is inside crossfft, which may itself be planning with FFTW.
bool is_inside_library();

}  // namespace crossfft::fftw3
