#pragma once

#include "dispatch/profile.hpp"

namespace crossfft::dispatch {

/// The traits of a problem that decide what it costs.
struct Workload {
  explicit Workload(const Problem& problem);

  /// A prime factor of a length for which neither library has a ready-made kernel.
  struct RoughFactor {
    Index prime = 1;
    bool is_real = false;  ///< the whole length of a real axis
  };

  core::Type type;  ///< a DCT or DST counts as a real transform
  core::Scalar precision;
  Family family;  ///< apart from its rough factors
  std::array<RoughFactor, 8> rough{};
  std::size_t rough_count = 0;
  double smooth_part = 1;  ///< of the transform's stages
  Index points, batch;
  Index item_bytes;
  Index moved_item_bytes;  ///< each way across the link, on average
  int repacked_sides = 0;
  int extra_kernels = 0;  ///< on a GPU, beyond those of a complex forward transform of one axis
  bool is_odd_real = false;
  bool is_scaled = false;
  bool is_trigonometric;
};

}  // namespace crossfft::dispatch
