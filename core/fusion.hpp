// Work around a batch of transforms that a backend may offer to do in one pass, row by row. It
// counts samples.
#pragma once

#include <variant>

#include "core/kernels/spectral_kernels.hpp"
#include "core/problem/problem.hpp"
#include "core/step.hpp"

namespace crossfft::core {

/// Contiguous channels, which are complex unless the transforms are real.
struct Channels {
  Scalar scalar = Scalar::f32;
  Index channel_stride = 0;
  Index missing = 0;  ///< zeros that stand before each channel
  Index count = 1;    ///< in each channel; zeros follow them
};

/// Frames and their transforms; and then a kernel, or else the packed bins as they are.
struct Spectra {
  using Then = std::variant<std::monostate, Levels, SumPowers>;

  /// The kernel that cuts them, into rows that are `pitch` apart and filled up to `filled`.
  Frames frames(Index filled, Index pitch) const {
    const int width = width_of(transforms.read_element());
    return {samples.scalar,
            width,
            detrends,
            transforms.shape[0],
            transforms.shape[1],
            width * length,
            width * filled,
            width * hop,
            width * samples.channel_stride,
            width * pitch,
            window};
  }

  Problem transforms;  ///< of {channels, frames, points}
  Channels samples;
  Index length = 1;
  Index hop = 1;
  bool detrends = false;
  const std::byte* window = nullptr;  ///< a weight for each scalar of all the points
  Then then;
};

/// Each block of each channel is transformed, multiplied, and transformed back. The ends of the
/// results make a packed signal.
struct OverlapSave {
  Problem transforms;  ///< forward, of {channels, blocks, length}
  Channels samples;
  Index hop = 1;
  Index outputs = 1;  ///< in each channel
  const std::byte* response = nullptr;
  Index response_stride = 0;  ///< bins from one channel's to the next
};

/// Serves the tiles of one operation, which share its plans. It must outlive their steps.
class Fuser : public Interface {
 public:
  /// If not, all that it reads must be there, and only `Spectra` may have int16.
  virtual bool takes_any_samples() const = 0;

  virtual StepPtr fuse(const Spectra& spectra) = 0;
  virtual StepPtr fuse(const OverlapSave& filter) = 0;
};

}  // namespace crossfft::core
