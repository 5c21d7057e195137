// The kernels of spectral operations, as plain data. Tables lie where the kernel runs.
#pragma once

#include "core/problem/element.hpp"

namespace crossfft::core {

/// Cuts contiguous channels into overlapping frames: converts, removes each frame's mean, windows
/// and zero-pads. It counts scalars, of which a complex sample has two.
struct Frames {
  Scalar from = Scalar::f32;
  int width = 1;  ///< scalars in a sample
  bool detrends = false;
  Index channels = 1;
  Index frames = 1;  ///< in each channel
  Index length = 1;
  Index padded_length = 1;
  Index hop = 1;
  Index channel_stride = 0;
  Index pitch = 0;                    ///< from one frame written to the next
  const std::byte* window = nullptr;  ///< a weight for each scalar
};

/// The bins of a one-sided spectrum that also stand for their mirror image: from 1 up to `end`.
struct Mirrored {
  Index end = 0;

  constexpr int weight(Index bin) const { return bin > 0 && bin < end ? 2 : 1; }
};

/// Turns packed rows of bins into packed rows of reals.
struct Levels {
  enum class Form { magnitude, power, decibel };

  Scalar precision = Scalar::f32;
  Form form = Form::power;
  Index rows = 1;
  Index bins = 1;
  Mirrored mirrored;
};

/// Adds the squared magnitudes of each channel's packed frames to sums in double precision. The
/// frames are dealt out to `parts` sums, so that a GPU has enough to do side by side.
struct SumPowers {
  Scalar precision = Scalar::f32;
  Index channels = 1;
  Index frames = 1;
  Index bins = 1;
  Index parts = 1;
  Index channel_stride = 0;  ///< of the sums; a channel's parts are packed rows
};

/// Adds up each channel's packed rows of sums, and scales them.
struct Average {
  Scalar precision = Scalar::f32;
  Index channels = 1;
  Index parts = 1;
  Index bins = 1;
  Mirrored mirrored;
  double scale = 1;
  Index channel_stride = 0;  ///< of the result
  Index bin_stride = 1;
};

/// Joins each channel's frames into a packed signal: their sum under the window, over the sum of
/// the window's squares. It counts scalars, as Frames does.
struct OverlapAdd {
  static constexpr double least_weight = 1e-10;  ///< to divide by, as in SciPy

  Scalar precision = Scalar::f32;
  Index channels = 1;
  Index frames = 1;
  Index length = 1;
  Index pitch = 0;
  Index hop = 1;
  Index first = 0;  ///< of the signal, from the start of the first frame
  Index count = 1;
  double scale = 1;
  const std::byte* window = nullptr;
};

}  // namespace crossfft::core
