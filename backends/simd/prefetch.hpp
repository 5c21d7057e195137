#pragma once

#include "core/problem/element.hpp"

namespace crossfft::simd {

using core::Index;
using core::line_bytes;

/// The next rows of a batch that is not in the cache. The kernels that work on these rows ask for a
/// few of their lines now and then, so that memory and arithmetic work side by side.
class Prefetch {
 public:
  struct Bytes {
    const std::byte* first = nullptr;
    Index size = 0;
  };

  /// To be spread over `work` bytes that kernels write.
  Prefetch(Bytes in, Bytes out, Index work) : in_(in, work), out_(out, work) {}

  /// Whether enough work has been done to repay a call of `advance`.
  [[gnu::always_inline]] bool is_due(Index work) { return (work_ += work) >= 2 * core::KiB; }

  [[gnu::always_inline]] void advance() {
    in_.advance(work_);
    out_.advance(work_);
    work_ = 0;
  }

 private:
  struct Range {
    static constexpr int rate_bits = 8;

    Range(Bytes bytes, Index work)
        : first(bytes.first), size(bytes.size), rate((size << rate_bits) / work + 1) {}

    [[gnu::always_inline]] void advance(Index work) {
      due += work * rate >> rate_bits;
      Index at = done;
      for (const Index end = due < size ? due : size; at < end; at += line_bytes) {
        __builtin_prefetch(first + at, 0, 2);
      }
      done = at;
    }

    const std::byte* first;
    Index size, rate;
    Index due = 0, done = 0;
  };

  Range in_, out_;
  Index work_ = 0;
};

}  // namespace crossfft::simd
