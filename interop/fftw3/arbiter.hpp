// Decides from the clock where a problem runs: on FFTW or the simd engine, and whether the GPU
// should take over from those.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "interop/fftw3/side.hpp"

namespace crossfft::fftw3 {

constexpr double untimed = std::numeric_limits<double>::infinity();

/// The two take turns, so that both meet the same noise. The fastest run stands for all, so that a
/// pause of the program is not taken for either's slowness.
class Trial {
 public:
  /// `fftw` is the time of its runs so far.
  explicit Trial(double fftw) : fftw_(fftw) {}

  bool is_over() const { return is_over_; }
  /// Whose turn it is, and in the end who has won.
  Side side() const { return side_; }

  void count(Side side, double seconds) {
    if (is_over_ || side != side_) return;
    double& best = side == Side::simd ? simd_ : fftw_;
    best = std::min(best, seconds);
    turn_seconds_ += seconds;
    // A turn's first run finds the other's tables in the cache.
    if (turn_seconds_ < (++turn_runs_ > 1 ? least_turn_seconds : long_run_seconds)) return;
    turn_seconds_ = 0;
    turn_runs_ = 0;
    if (side == Side::fftw) {
      side_ = Side::simd;
    } else {
      judge();
    }
  }

 private:
  static constexpr double least_turn_seconds = 200e-6;
  static constexpr double long_run_seconds = 0.02;
  /// Of FFTW's time. The longer the trial has gone on, the smaller a lead is believed.
  static constexpr std::array winning_parts{0.6, 0.8, 0.9, 0.97};
  static constexpr double losing_part = 1.3;

  void judge() {
    is_over_ = simd_ < winning_parts[round_] * fftw_;
    if (is_over_) return;
    side_ = Side::fftw;
    if (round_ == 0) fftw_ = untimed;  // the machine may have been faster or slower back then
    is_over_ = ++round_ == winning_parts.size() || simd_ > losing_part * fftw_;
  }

  Side side_ = Side::simd;
  bool is_over_ = false;
  std::size_t round_ = 0;
  double fftw_, simd_ = untimed;
  double turn_seconds_ = 0;
  int turn_runs_ = 0;
};

/// What the library's cost model expects of a problem.
struct Forecast {
  double cpu_seconds = 0;        ///< of one run on the simd engine, which FFTW will hardly beat
  double gpu_seconds = untimed;  ///< of one run there
  double start_seconds = 0;      ///< for CUDA, once in a program
  double plan_seconds = 0;

  bool is_repaid_at_once() const {
    return cpu_seconds > gpu_seconds + start_seconds + plan_seconds;
  }
};

/// The CPU's runs of one problem, and then the GPU's.
class Account {
 public:
  /// A run stands for `runs` like it. Returns their seconds.
  double count_cpu(Side side, double seconds, int runs) {
    double& best = best_[static_cast<std::size_t>(side)];
    best = std::min(best, seconds);
    runs_ += runs;
    spent_ += best * runs;
    return best * runs;
  }

  double best(Side side) const { return best_[static_cast<std::size_t>(side)]; }
  double spent() const { return spent_; }

  /// Whether the GPU would be clearly faster than the better of the CPU's two sides.
  bool would_gain(const Forecast& forecast) const {
    constexpr double least_gain = 1.2;
    return cpu() < untimed && least_gain * forecast.gpu_seconds < cpu();
  }
  /// So far, by not being on the GPU.
  double lost(const Forecast& forecast) const {
    return would_gain(forecast) ? spent_ - forecast.gpu_seconds * static_cast<double>(runs_) : 0;
  }

  /// Renting skis: move once the time lost, with the coming run, would have paid for moving.
  /// `unpaid` is what the whole program has yet to lose before it has paid for CUDA's start.
  bool should_move(const Forecast& forecast, double unpaid) const {
    if (!would_gain(forecast)) return false;
    const double saving = cpu() - forecast.gpu_seconds;
    return lost(forecast) + saving >= forecast.plan_seconds && saving >= unpaid;
  }

  /// False once the GPU has fallen behind the CPU by more than noise explains.
  bool count_gpu(double seconds) {
    constexpr double stall_seconds = 0.05;
    const bool loaded_kernels = gpu_runs_++ == 0;
    if (loaded_kernels || cpu() == untimed) return true;
    const double margin = 4 * cpu() + stall_seconds;
    lead_ = std::min(lead_ + cpu() - std::min(seconds, cpu() + margin / 2), margin);
    return lead_ > -margin;
  }

 private:
  double cpu() const { return std::ranges::min(best_); }

  std::array<double, 2> best_{untimed, untimed};  // by Side
  double spent_ = 0;
  std::int64_t runs_ = 0;
  double lead_ = 0;
  std::int64_t gpu_runs_ = 0;
};

}  // namespace crossfft::fftw3
