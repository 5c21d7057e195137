#pragma once

#include "core/cpu_engine.hpp"

namespace crossfft::fftw {

/// The half of the engine that knows what FFTW is quick and slow at, and never calls it.
class Habits : public core::CpuEngine {
 public:
  std::optional<double> cost(const core::Problem& problem) const final;
  core::Teams teams(const core::Problem& problem, core::Index batch, int threads) const final;
  bool prefers_two_passes(const core::Problem& problem, Effort effort) const final;
  bool prefers_half_length(const core::Problem& problem) const final;
  double length_weight(core::Index length, bool is_real, core::Scalar precision) const final;
  double prime_weight(core::Index prime) const final;
  double trigonometric_weight() const final { return 2; }  // it has no vector kernels for them

 private:
  /// Of one transform. Threads do not share the work on large prime factors.
  struct Seconds {
    double smooth, rough;
  };
  Seconds seconds_of(const core::Problem& problem) const;
};

}  // namespace crossfft::fftw
