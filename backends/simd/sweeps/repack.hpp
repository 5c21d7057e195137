#pragma once

#include <optional>

#include "backends/simd/kernels.hpp"
#include "core/kernels/remap.hpp"

namespace crossfft::simd {

/// Copies a block of rows between a caller's layout and packed rows, either way. The commonest
/// layouts have vector kernels, and the rest go through a HostRemap.
class Repack {
 public:
  /// Both have two axes: rows, and their points.
  Repack(const Kernels& kernels, const core::Layout& from, const core::Layout& to, int threads);

  void run(core::Data from, core::Data to) const;

 private:
  const Kernels& kernels_;
  int threads_;
  bool converts_ = false;
  Index rows_ = 0, columns_ = 0;
  Transposition strides_;
  std::optional<core::HostRemap> general_;
};

}  // namespace crossfft::simd
