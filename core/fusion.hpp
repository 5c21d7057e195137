// Work around a batch of transforms that a backend may offer to do in one pass, row by row.
#pragma once

#include <variant>

#include "core/kernels/spectral_kernels.hpp"
#include "core/problem/problem.hpp"
#include "core/step.hpp"

namespace crossfft::core {

/// Frames and their transforms; and then a kernel, or else the packed bins as they are.
struct Spectra {
  using Then = std::variant<std::monostate, Levels, SumPowers>;

  Frames frames;  ///< whose pitch does not count
  Problem transforms;
  Then then;
};

/// Each block of each contiguous channel is transformed, multiplied, and transformed back. The ends
/// of the results make a packed signal. It counts samples.
struct OverlapSave {
  Problem transforms;  ///< forward, of {channels, blocks, length}
  Index channel_stride = 0;
  Index hop = 1;
  Index outputs = 1;  ///< in each channel
  const std::byte* response = nullptr;
};

/// Serves the tiles of one operation, which share its tables. It must outlive their steps.
class Fuser : public Interface {
 public:
  virtual StepPtr fuse(const Spectra& spectra) = 0;
  virtual StepPtr fuse(const OverlapSave& filter) = 0;
};

}  // namespace crossfft::core
