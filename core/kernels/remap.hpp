#pragma once

#include "core/kernels/kernels.hpp"
#include "core/problem/layout.hpp"

namespace crossfft::core {

/// Fills every element of `to` from the same position of `from`, or with zero past its extents.
Remap make_remap(const Layout& from, const Layout& to, double scale = 1);

/// A Remap, prepared for the CPU.
class HostRemap {
 public:
  /// If `streaming`, plain copies of long runs bypass the cache.
  HostRemap(const Layout& from, const Layout& to, double scale = 1, bool streaming = false);

  void run(Data from, Data to, int threads) const;

  /// The same work in pieces, which may run side by side.
  Index tiles() const { return tiles_; }
  void run_tile(Index index, Data from, Data to) const;

  /// A rectangle of the first two axes.
  struct Tile {
    Remap::Axis columns, rows;
    double scale;
    bool streaming;
  };

 private:
  Remap remap_;
  void (*copy_)(const Tile&, Data, Data);
  Tile whole_;
  Index tile_columns_ = 0;
  Index tile_rows_ = 0;
  Index tiles_ = 1;
};

}  // namespace crossfft::core
