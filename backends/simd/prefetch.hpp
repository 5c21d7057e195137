#pragma once

#include <utility>

#include "core/problem/element.hpp"

namespace crossfft::simd {

using core::Index;
using core::line_bytes;

/// The memory that the next block will touch. The kernels of this block ask for a few lines of it
/// with each butterfly, so that memory and arithmetic work side by side.
class Prefetch {
 public:
  struct Region {
    const std::byte* row = nullptr;
    Index bytes = 0;  ///< of a row
    Index stride = 0;
    Index rows = 0;
  };

  Prefetch() = default;
  /// To be spread over `work` bytes that kernels write.
  Prefetch(Region first, Region second, Index work)
      : now_(first), then_(second), price_(work / (1 + (first.bytes * first.rows + second.bytes * second.rows) / line_bytes)) {
    if (now_.rows == 0) now_ = std::exchange(then_, {});
  }

  [[gnu::always_inline]] void advance(Index work) {
    Index credit = credit_ + work;
    Index at = offset_;
    for (; credit > 0 && now_.rows > 0; credit -= price_) {
      __builtin_prefetch(now_.row + at, 0, 2);
      if ((at += line_bytes) < now_.bytes) continue;
      at = 0;
      now_.row += now_.stride;
      if (--now_.rows > 0) continue;
      now_ = then_;
      then_.rows = 0;
    }
    offset_ = at;
    credit_ = credit;
  }

 private:
  Region now_, then_;
  Index price_ = 0;  // of a line, in work
  Index credit_ = 0, offset_ = 0;
};

}  // namespace crossfft::simd
