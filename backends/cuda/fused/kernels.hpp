// The fused kernels, as plain data. Each takes rows from memory through their transforms, and the
// work around those, and writes them once.
#pragma once

#include <bit>
#include <optional>
#include <variant>

#include "core/kernels/spectral_kernels.hpp"
#include "core/step.hpp"

namespace crossfft::cuda {

using core::Index;

constexpr int warp_threads = 32;
constexpr int most_row_threads = 512;
constexpr int most_thread_points = 16;
/// Of complex points, as which a real row of twice the length is read.
constexpr int longest_row = most_row_threads * most_thread_points;

/// The table of roots has exp(-2 pi i k / 2^level) at `level * most_row_threads + k`.
constexpr int root_levels = std::countr_zero(2U * longest_row) + 1;

/// How a block's threads hold rows. The length is no template argument: that costs a fifth of the
/// arithmetic's speed, which memory mostly hides, and spares ten times the code.
struct BlockRows {
  int thread_points = most_thread_points;
  int log2_threads = 0;  ///< of one row
  bool is_real = false;
  const std::byte* roots = nullptr;
};

/// A block's shared memory holds this many complex numbers beside its rows, for sums along them.
constexpr int shared_sums = 2 * most_row_threads / warp_threads;

/// Frames of contiguous channels, with zeros past their ends. It counts scalars.
struct Signal {
  core::Scalar scalar = core::Scalar::f32;
  int channels = 1;
  int frames = 1;  ///< in each channel
  int length = 1;  ///< of a frame, which zeros make up to a row
  Index start = 0;
  Index hop = 1;
  Index count = 1;  ///< in each channel
  Index channel_stride = 0;
};

struct Segments {
  BlockRows rows;
  Signal signal;
  bool detrends = false;
  const std::byte* window = nullptr;
};

/// Writes each segment's packed bins, or their levels.
struct Spectrogram {
  Segments segments;
  std::optional<core::Levels::Form> form;
  float inner_weight = 1;  ///< of the powers between the first bin and the last
  double floor = 0;        ///< of decibels
};

/// Each channel's frames are dealt out to `parts` blocks, which each write a packed row of summed
/// powers. A lone part is added to the channel's sums instead.
struct PartialPowers {
  Segments segments;
  int parts = 1;
  Index channel_stride = 0;  ///< of the result
};

/// Adds each channel's packed parts to its sums.
struct AddParts {
  static constexpr int block_bins = 16;

  int parts = 1;
  int bins = 1;
  Index channel_stride = 0;  ///< of the sums
};

/// Each frame is transformed, multiplied and transformed back, and its last `hop` are kept.
struct Convolution {
  static constexpr int few_points = 8;  ///< to a thread of a short row

  BlockRows rows;
  Signal signal;
  const std::byte* response = nullptr;
  Index response_stride = 0;  ///< bins from one channel's to the next
  Index outputs = 1;          ///< scalars in each channel
};

/// Plain transforms and their scaling, between aligned rows.
struct ScaledRows {
  static constexpr int few_points = 2;  ///< to a thread of a short row

  BlockRows rows;
  core::Scalar precision = core::Scalar::f32;
  bool inverse = false;
  int count = 1;
  Index in_pitch = 0;  ///< pairs of scalars
  Index out_pitch = 0;
  double scale = 1;
};

struct Launch {
  std::variant<Spectrogram, PartialPowers, AddParts, Convolution, ScaledRows> kernel;
  int blocks = 1;
  int threads = 1;
  int shared_bytes = 0;
};

/// Runs them on one GPU.
class Launcher : public core::Interface {
 public:
  /// Loads the kernel. Returns how many of its blocks run at once: none if it does not fit.
  virtual int prepare(const Launch& launch) = 0;
  virtual void start(const Launch& launch, const std::byte* in, std::byte* out,
                     core::QueueId queue) = 0;
};

}  // namespace crossfft::cuda
