// The kernels of spectral operations, as plain data. Tables lie where the kernel runs.
#pragma once

#include <limits>

#include "core/problem/element.hpp"

namespace crossfft::core {

/// Cuts contiguous channels into overlapping frames: converts, removes each frame's trend, windows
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
  bool removes_slope = false;         ///< as well as the mean
};

/// Of the line that fits `count` samples, from the sum of each times its distance from the middle.
constexpr double slope_of(double moment, double count) {
  return count > 1 ? 12 * moment / (count * (count * count - 1)) : 0;
}

/// Packs a stretch of each channel that runs past its ends. There it finds the channel's mirror
/// image for `margin` samples, and then zeros. Strides count samples.
struct Reflect {
  Scalar precision = Scalar::f32;
  bool from_int16 = false;
  int width = 1;  ///< scalars in a sample
  Index channels = 1;
  Index samples = 1;
  Index channel_stride = 0;
  Index sample_stride = 1;
  Index margin = 0;
  Index first = 0;  ///< of the stretch
  Index count = 1;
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
  Mirrored mirrored{};
  double floor = -std::numeric_limits<double>::infinity();  ///< of decibels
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

/// The same for other products of bins, and other ways to gather them. A part has a row for each of
/// its `terms`: |X|^2 alone; the two parts of conj(X) Y; or those two, |X|^2 and |Y|^2.
struct Products {
  enum class Gather {
    sum,
    greatest,
    none  ///< there is a part for each frame, which is overwritten
  };
  static constexpr int most_terms = 4;

  Scalar precision = Scalar::f32;
  Gather gather = Gather::sum;
  int terms = 1;
  Index channels = 1;
  Index frames = 1;
  Index bins = 1;
  Index parts = 1;
  Index channel_stride = 0;  ///< of the sums
};

/// The median of each packed row of doubles, or NaN if it holds one. It may reorder the rows.
struct Medians {
  Index rows = 1;
  Index length = 1;
};

/// The median of that many powers of noise, over their mean.
constexpr double median_bias(Index count) {
  double bias = 1;
  for (Index even = 2; even < count; even += 2) {
    bias += 1 / static_cast<double>(even + 1) - 1 / static_cast<double>(even);
  }
  return bias;
}

/// Gathers each channel's packed parts, and turns their terms into a spectrum.
struct Totals {
  enum class Form { power, greatest_power, cross, coherence, h1, h2 };

  Scalar precision = Scalar::f32;
  Form form = Form::power;
  Index channels = 1;
  Index parts = 1;
  Index bins = 1;
  Mirrored mirrored{};
  double scale = 1;
  Index channel_stride = 0;  ///< of the result
  Index bin_stride = 1;

  constexpr bool is_complex() const { return form == Form::cross || form >= Form::h1; }
  constexpr int terms() const {
    return form < Form::cross ? 1 : (form == Form::cross ? 2 : Products::most_terms);
  }
};

/// Takes packed rows of bins to those of a transform that may have another length, and keeps a band
/// of them. Rows of one length may stay in place.
struct Rebin {
  struct Side {
    Index points = 1;
    bool is_half = false;

    constexpr Index bins() const { return is_half ? points / 2 + 1 : points; }
  };

  Scalar precision = Scalar::f32;
  Index rows = 1;
  Side from, to;
  Index lowest = 0;  ///< frequencies in cycles a row, which both sides can hold
  Index highest = 0;
  double below = 1;  ///< factors for negative frequencies, for 0, and for positive ones
  double at_zero = 1;
  double above = 1;
  bool turns = false;    ///< also multiplies by i
  double nyquist = 0.5;  ///< how much of that bin each sign of frequency has
};

/// The magnitudes of packed complex numbers, which may be split. They may replace a part of those.
struct Magnitudes {
  Scalar precision = Scalar::f32;
  Index count = 1;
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
