#pragma once

#include <vector>

#include "core/problem/problem.hpp"

namespace crossfft::core {

/// A batch cut into tiles of one shape, and perhaps a smaller one that ends each row of tiles.
class Tiling {
 public:
  struct Tile {
    Index in_offset = 0;  ///< bytes
    Index out_offset = 0;
    std::size_t shape = 0;  ///< index into `shapes()`
  };

  /// Tiles hold at most `max_items` transforms, and at least one.
  Tiling(const Problem& problem, Index max_items);

  Index count() const { return count_; }
  Tile operator[](Index index) const;
  const std::vector<Problem>& shapes() const { return shapes_; }

  /// Whether every tile starts a multiple of `bytes` from the first, on both sides.
  bool keeps_alignment(Index bytes) const;

 private:
  struct Axis {
    Index tiles, in_step, out_step;
  };

  std::vector<Axis> axes_;  // fastest first; the first is the one that is cut
  std::vector<Problem> shapes_;
  Index count_ = 1;
};

/// Transforms for a tile of about `tile_bytes`. Where channels interleave, it is as many more as
/// make the tile's runs of memory `run_bytes` long.
Index items_per_tile(const Problem& problem, Index tile_bytes, Index run_bytes);

}  // namespace crossfft::core
