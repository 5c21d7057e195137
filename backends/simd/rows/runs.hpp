#pragma once

#include <algorithm>

#include "core/system/thread_pool.hpp"

namespace crossfft::simd {

/// Element-wise work on rows: `work(row, first, count)`, for whole rows or shared among threads.
template <class Work>
void in_runs(core::Index rows, core::Index length, int threads, const Work& work) {
  constexpr core::Index run = 2048;
  for (core::Index row = 0; row < rows; ++row) {
    if (threads == 1) {
      work(row, 0, length);
      continue;
    }
    core::share_out(core::ceil_div(length, run), threads, [&](core::Index index, core::Index) {
      work(row, index * run, std::min(run, length - index * run));
    });
  }
}

}  // namespace crossfft::simd
