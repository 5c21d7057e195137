// FFTW's global planner: its lock, its settings and its wisdom.
#pragma once

#include <crossfft/options.hpp>
#include <mutex>
#include <string>

#include "core/system/float_mode.hpp"

namespace crossfft::fftw {

/// Whether the host program may be using the same copy of FFTW.
constexpr bool is_shared = CROSSFFT_SHARED_FFTW != 0;

/// Held around every FFTW call but the executing ones.
[[nodiscard]] std::unique_lock<std::mutex> lock_planner();

template <class T>
std::string measured_wisdom();

/// FFTW gets it with the next plan, so work on the GPU alone leaves a shared FFTW untouched.
template <class T>
void offer_wisdom(const std::string& text);

/// Sets the planner of one precision up for a plan, and leaves it as it was found.
template <class T>
class PlannerScope {
 public:
  PlannerScope(int threads, Effort effort);
  PlannerScope(const PlannerScope&) = delete;
  PlannerScope& operator=(const PlannerScope&) = delete;
  ~PlannerScope();

  /// Keeps what a measurement has just found.
  void remember();

 private:
  std::unique_lock<std::mutex> lock_;
  core::FloatModeScope rounding_{FE_DFL_MODE};  // plans share their twiddle factors
  int threads_before_;
  Effort effort_;
};

/// Whether FFTW could have written this wisdom. On some other texts its importer aborts.
bool is_well_formed(const std::string& wisdom);

}  // namespace crossfft::fftw
