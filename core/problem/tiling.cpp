#include "core/problem/tiling.hpp"

#include <algorithm>

namespace crossfft::core {
namespace {

/// How many of `extent` to put in a tile: at most `most`, evenly, in multiples that keep alignment.
Index even_share(Index extent, Index most) {
  const Index granule = most >= 64 ? 16 : (most >= 4 ? 4 : 1);
  const Index tiles = ceil_div(extent, most / granule * granule);
  // A few more tiles are cheaper than a second plan for the remainder.
  for (Index count = tiles; count <= tiles + std::min<Index>(tiles / 4, 64); ++count) {
    if (extent % (count * granule) == 0) return extent / count;
  }
  return round_up(ceil_div(extent, tiles), granule);
}

}  // namespace

Tiling::Tiling(const Problem& problem, Index max_items) {
  Index most = std::max<Index>(max_items, 1);
  std::size_t cut = problem.batch_rank;
  for (; cut > 0 && problem.shape[cut - 1] <= most; --cut) most /= problem.shape[cut - 1];
  if (cut == 0) {
    shapes_.push_back(problem);
    return;
  }
  --cut;

  const Index extent = problem.shape[cut];
  const Index share = even_share(extent, most);
  Problem tile = problem;
  for (std::size_t i = cut + 1; i-- > 0;) {
    const Index step = i == cut ? share : 1;
    axes_.push_back({ceil_div(problem.shape[i], step),
                     step * problem.in.strides[i] * bytes_of(problem.in.element),
                     step * problem.out.strides[i] * bytes_of(problem.out.element)});
    count_ *= axes_.back().tiles;
    tile.shape[i] = tile.in.extents[i] = tile.out.extents[i] = 1;
  }
  for (const Index items : {share, extent % share}) {
    if (items == 0) continue;
    tile.shape[cut] = tile.in.extents[cut] = tile.out.extents[cut] = items;
    shapes_.push_back(canonical(tile));
  }
}

Tiling::Tile Tiling::operator[](Index index) const {
  Tile tile;
  if (shapes_.size() > 1 && (index + 1) % axes_.front().tiles == 0) tile.shape = 1;
  for (const Axis& axis : axes_) {
    const Index position = index % axis.tiles;
    index /= axis.tiles;
    tile.in_offset += position * axis.in_step;
    tile.out_offset += position * axis.out_step;
  }
  return tile;
}

bool Tiling::keeps_alignment(Index bytes) const {
  return std::all_of(axes_.begin(), axes_.end(), [&](const Axis& axis) {
    return axis.in_step % bytes == 0 && axis.out_step % bytes == 0;
  });
}

Index items_per_tile(const Problem& problem, Index tile_bytes, Index run_bytes) {
  Index items = std::max<Index>(tile_bytes / problem.item_bytes(), 1);
  for (const Layout* side : {&problem.in, &problem.out}) {
    const Layout item = merged(side->axes(problem.batch_rank, side->rank()));
    Index inner_items = 1;
    for (std::size_t i = problem.batch_rank; i-- > 0; inner_items *= problem.shape[i]) {
      const Index stride = side->strides[i];
      const bool interleaved = stride > 0 && stride < item.strides.front();
      const Index step = stride * bytes_of(side->element);
      if (!interleaved || step >= run_bytes) continue;
      items = std::max(items, inner_items * std::min(problem.shape[i], ceil_div(run_bytes, step)));
    }
  }
  return items;
}

}  // namespace crossfft::core
