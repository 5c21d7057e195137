// Transforms down adjacent columns, a column to a lane: what everything else is built from.
#pragma once

#include <optional>

#include "backends/simd/radices.hpp"
#include "backends/simd/twiddles.hpp"

namespace crossfft::simd {

/// Decimation in frequency. The first pass reads into a work array of whole vectors, the others run
/// in place there, and the last one writes the bins out in their order.
class Columns {
 public:
  /// In bytes. A panel is a set of adjacent columns.
  struct Side {
    Index stride = 0, panel = 0;
    bool is_cold = false;  ///< and so copied to or from the work array, a panel at a time
  };
  struct Shape {
    Index length = 1;
    bool inverse = false;
    double scale = 1;
    Index width = 1;           ///< the most columns in a panel
    std::optional<Side> from;  ///< none: the points are in the work array
    std::optional<Side> to;    ///< none: the bins stay in the work array, at their `places`
  };

  Columns(Radices& radices, const Shape& shape);

  Index pitch() const { return pitch_; }
  /// For each panel.
  Index work_bytes() const { return work_bytes_; }
  /// How often its kernels write all the points.
  Index passes() const { return std::ssize(passes_); }
  /// In the work array. A vector's worth of points, from a multiple of that on, lie a `pitch`
  /// apart.
  Index place_of_point(Index j) const {
    const Pass& first = passes_.front();
    return j / first.butterflies * first.from.leg + j % first.butterflies * pitch_;
  }
  /// Of the bins, if they stay there.
  const Index* places() const { return places_.data(); }

  /// Where the shape has no such side, `from` or `to` is `work`. They may be the same array.
  void run(const std::byte* from, std::byte* to, Index columns, Index panels, std::byte* work,
           Prefetch* prefetch) const {
    if (is_one_call()) {
      return passes_.front()(from, to, columns, panels, prefetch);
    }
    run_passes(from, to, columns, panels, work, prefetch);
  }

 private:
  void add_passes(const std::vector<Index>& radices, const Shape& shape);
  void read_from(const Side& from, Index length);
  void write_to(const Side& to, Index length);
  void add_tables(const Shape& shape);

  bool is_one_call() const { return passes_.size() == 1 && gather_.rows + scatter_.rows == 0; }
  void run_passes(const std::byte* from, std::byte* to, Index columns, Index panels,
                  std::byte* work, Prefetch* prefetch) const;
  void descend(std::size_t level, std::byte* work, Index columns, Index blocks,
               Prefetch* prefetch) const;

  const Kernels& kernels_;
  Index pitch_, work_bytes_ = 0;
  std::vector<Pass> passes_;
  std::size_t inner_end_ = 0;  // of the passes that stay within the work array
  std::vector<Index> places_;
  std::vector<Table> tables_;
  std::vector<Index> point_places_;
  RowCopy gather_, scatter_;
};

}  // namespace crossfft::simd
