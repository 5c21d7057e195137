// Decides from the clock whether a problem should move to the GPU, and whether it should stay.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace crossfft::fftw3 {

class Arbiter {
 public:
  /// Starting CUDA; then cuFFT's kernels and the buffers for one more problem.
  static constexpr double start_seconds = 0.7;
  static constexpr double plan_seconds = 0.05;

  /// `bytes` are those of the input and the output together. The guess at the GPU's time is
  /// hopeful, since the clock corrects it.
  Arbiter(std::int64_t bytes, int cores)
      : guess_(launch_seconds + static_cast<double>(bytes) /
                                    (copied_bytes_per_second * std::min(cores, copying_cores))) {}

  /// Whether so many butterflies, on each of FFTW's threads, would at the best of speeds lose in
  /// one run what moving costs.
  bool is_repaid_at_once(double butterflies) const {
    return butterflies * butterfly_seconds - guess_ >= start_seconds + plan_seconds;
  }

  /// Counts a run on FFTW, and returns how much of it a GPU would have saved. The fastest run
  /// stands for all, so that a pause of the program is not taken for FFTW's slowness.
  double count_fftw(double seconds) {
    fftw_ = std::min(fftw_, seconds);
    lost_ += saving();
    return saving();
  }

  /// Renting skis: move once the time lost, with the coming run, would have paid for moving.
  /// `unpaid` is what the whole program has yet to lose before it has paid for CUDA's start.
  bool should_move(double unpaid) const {
    return saving() > 0 && lost_ + saving() >= plan_seconds && saving() >= unpaid;
  }

  /// Counts a run on the GPU. False once it has fallen behind FFTW by more than noise explains.
  bool count_gpu(double seconds) {
    const bool loaded_kernels = gpu_runs_++ == 0;
    if (loaded_kernels || !is_timed()) return true;
    const double margin = 4 * fftw_ + plan_seconds;
    lead_ = std::min(lead_ + fftw_ - std::min(seconds, fftw_ + margin / 2), margin);
    return lead_ > -margin;
  }

  bool is_timed() const { return fftw_ < never; }
  double saving() const { return is_timed() ? std::max(fftw_ - guess_, 0.0) : 0; }

 private:
  static constexpr double never = std::numeric_limits<double>::infinity();
  static constexpr double butterfly_seconds = 0.5e-9;
  static constexpr double launch_seconds = 20e-6;
  static constexpr double copied_bytes_per_second = 5e9;  // by one core
  static constexpr int copying_cores = 8;                 // which fill PCIe

  double guess_;
  double fftw_ = never;
  double lost_ = 0;
  double lead_ = 0;
  std::int64_t gpu_runs_ = 0;
};

}  // namespace crossfft::fftw3
