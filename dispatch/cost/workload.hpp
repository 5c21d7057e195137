#pragma once

#include "core/cpu_engine.hpp"
#include "dispatch/profile/profile.hpp"

namespace crossfft::dispatch {

/// The traits of a problem that decide what it costs.
struct Workload {
  Workload(const Computation& work, const core::CpuEngine& engine);

  /// A prime factor of a length too large for a ready-made kernel.
  struct RoughFactor {
    Index prime = 1;
    bool is_real = false;  ///< the whole length of a real axis
    double weight = 1;
  };

  core::Type type;  ///< a DCT or DST counts as a real transform
  core::Scalar precision;
  Family family;       ///< apart from its rough factors
  Family shared_like;  ///< the one whose gain from threads it has
  /// Short transforms are timed alone, where a batch or a longer length would fill the vectors.
  bool is_like_family = true;
  std::array<RoughFactor, 8> rough{};
  std::size_t rough_count = 0;
  double smooth_part = 1;    ///< of the transform's stages
  double smooth_weight = 0;  ///< their cost, against lengths that are multiples of 8
  Index points, batch;
  Index part_items;  ///< transforms that one processor must take together
  Index item_bytes;
  Index moved_item_bytes;  ///< each way across PCIe
  int repacked_sides = 0;
  double repacking_weight;  ///< of each, on the CPU
  int extra_kernels = 0;    ///< on a GPU, beyond those of a complex forward transform of one axis
  int mapped_kernels = 0;   ///< more where the data stays in pinned memory
  int gpu_passes = 1;       ///< its kernels take as long as this many of its transforms

  double scaling_weight = 0;  ///< 0 if it is not scaled, or for free
  bool is_operation;
  int transforms = 1;  ///< for each one of the batch
  double kind_weight;  ///< of a DCT or DST, against a real transform
};

}  // namespace crossfft::dispatch
