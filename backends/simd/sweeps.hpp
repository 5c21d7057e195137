// A batch of transforms along one axis, in any layout, a cache-sized block at a time.
#pragma once

#include <numeric>

#include "backends/simd/rows.hpp"
#include "backends/simd/sizes.hpp"

namespace crossfft::simd {

/// What a part of a problem knows of the whole.
struct Context {
  int threads = 1;
  bool in_is_cold = false, out_is_cold = false;  ///< in no cache of the core's own
};

/// How many threads take blocks of their own. Threads that share a transform must pass its data
/// between their caches, which costs little only if it would not fit one of them anyway.
inline int workers_for(Index blocks, int threads, Index item_bytes) {
  const bool shares = item_bytes > IKNOB(SHARE, 1024 * 1024) && blocks < Index{4} * threads;
  return static_cast<int>(shares ? std::gcd(blocks, threads) : std::min<Index>(blocks, threads));
}

/// Those that then share each block.
inline int threads_within(int workers, int threads, Index item_bytes) {
  const int each = threads / workers;
  const bool pays = item_bytes >= IKNOB(DIVISIBLE, 32 * core::KiB) && (each >= 4 || workers == 1 || item_bytes > IKNOB(SHARE, 1024 * 1024));
  return pays ? each : 1;
}

/// The batch axes that a sweep loops over.
class OuterAxes {
 public:
  struct Offsets {
    Index in = 0, out = 0;  ///< bytes
  };

  /// Those before `end`.
  OuterAxes(const core::Problem& problem, std::size_t end) {
    for (std::size_t i = end; i-- > 0;) {
      axes_.push_back({problem.shape[i],
                       {problem.in.strides[i] * core::bytes_of(problem.in.element),
                        problem.out.strides[i] * core::bytes_of(problem.out.element)}});
      count_ *= problem.shape[i];
    }
  }

  Index count() const { return count_; }
  Offsets operator[](Index index) const {
    Offsets offsets;
    for (const auto& [extent, steps] : axes_) {
      offsets.in += index % extent * steps.in;
      offsets.out += index % extent * steps.out;
      index /= extent;
    }
    return offsets;
  }

 private:
  std::vector<std::pair<Index, Offsets>> axes_;
  Index count_ = 1;
};

/// Null unless the transforms are complex columns that lie side by side, and gain by it.
core::StepPtr column_sweep(Planner& planner, const core::Problem& problem, const Context& context);

/// Any problem of one axis. What is not contiguous rows is repacked, a block at a time.
core::StepPtr row_sweep(Planner& planner, const core::Problem& problem, const Context& context);

/// Any problem whose transforms do not interfere.
core::StepPtr sweeps(Planner& planner, const core::Problem& problem, const Context& context);

}  // namespace crossfft::simd
