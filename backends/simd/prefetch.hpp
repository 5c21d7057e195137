#pragma once

#include "core/problem/element.hpp"

namespace crossfft::simd {

using core::Index;
using core::line_bytes;

/// The memory that the next block will touch. The kernels of this block ask for a few lines of it
/// with each butterfly, so that memory and arithmetic work side by side.
struct Prefetch {
  struct Region {
    const std::byte* row = nullptr;
    Index bytes = 0;  ///< of a row
    Index stride = 0;
    Index rows = 0;
  };

  [[gnu::always_inline]] void advance(Index lines) {
    Index at = offset;
    for (; lines > 0 && now.rows > 0; --lines) {
      __builtin_prefetch(now.row + at, 0, 2);
      if ((at += line_bytes) < now.bytes) continue;
      at = 0;
      now.row += now.stride;
      if (--now.rows > 0) continue;
      now = then;
      then.rows = 0;
    }
    offset = at;
  }

  Region now, then;
  Index offset = 0;
};

}  // namespace crossfft::simd
