#include "core/kernels/remap.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include "core/kernels/nontemporal_copy.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::core {
namespace {

using Tile = HostRemap::Tile;

constexpr Index tile_elements = 4096;  // both sides fit the first two levels of cache
constexpr Index tiles_per_job = 8;
// Rows a power of two apart share a cache set, so a transposing tile reads only this many.
constexpr Index transposed_columns = 16;

template <class S, class D>
void convert_run(const S* from, D* to, Index count, D scale, bool streaming) {
  if constexpr (std::is_same_v<S, D>) {
    if (from == to) {  // apart, because the general loop is not vectorised where the two alias
#pragma GCC unroll 8
      for (Index i = 0; i < count; ++i) to[i] *= scale;
      return;
    }
    if (scale == 1) {
      return copy_bytes(reinterpret_cast<std::byte*>(to), reinterpret_cast<const std::byte*>(from),
                        count * Index{sizeof(D)}, streaming);
    }
  }
#pragma GCC unroll 8
  for (Index i = 0; i < count; ++i) to[i] = static_cast<D>(from[i]) * scale;
}

template <class T, Parts P>
struct Row {
  static constexpr Index width = P == Parts::interleaved ? 2 : 1;

  Row(Data data, Index offset) : re(reinterpret_cast<T*>(data.re) + offset * width) {
    if constexpr (P == Parts::interleaved) im = re + 1;
    if constexpr (P == Parts::split) im = reinterpret_cast<T*>(data.im) + offset;
  }

  T* re;
  T* im = nullptr;
};

template <class S, Parts SP, class D, Parts DP>
[[gnu::always_inline]] inline void convert_row(Row<S, SP> from, Index from_stride, Row<D, DP> to,
                                               Index to_stride, Index count, D scale) {
  for (Index i = 0; i < count; ++i) {
    const Index source = i * from_stride * from.width;
    const Index target = i * to_stride * to.width;
    const D re = static_cast<D>(from.re[source]) * scale;
    if constexpr (DP != Parts::real) {
      to.im[target] = SP == Parts::real ? D{0} : static_cast<D>(from.im[source]) * scale;
    }
    to.re[target] = re;
  }
}

template <class S, Parts SP, class D, Parts DP>
void copy_tile(const Tile& tile, Data from, Data to) {
  const auto scale = static_cast<D>(tile.scale);
  const Remap::Axis columns = tile.columns;
  for (Index row = 0; row < tile.rows.extent; ++row) {
    const Row<D, DP> target(to, row * tile.rows.to_stride);
    const Index filled = row < tile.rows.filled ? columns.filled : 0;
    if (filled > 0) {
      const Row<S, SP> source(from, row * tile.rows.from_stride);
      if (columns.from_stride != 1 || columns.to_stride != 1) {
        convert_row(source, columns.from_stride, target, columns.to_stride, filled, scale);
      } else if constexpr (SP == DP && SP != Parts::split) {
        convert_run(source.re, target.re, filled * source.width, scale, tile.streaming);
      } else {
        convert_row(source, 1, target, 1, filled, scale);
      }
    }
    for (Index i = filled; i < columns.extent; ++i) {
      target.re[i * columns.to_stride * target.width] = 0;
      if constexpr (DP != Parts::real) target.im[i * columns.to_stride * target.width] = 0;
    }
  }
}

/// For a source that is dense along rows and a destination dense along columns. Each cache line is
/// moved whole, since lines a power of two apart would evict each other between visits.
template <class T, Parts P>
void transpose_tile(const Tile& tile, Data from, Data to) {
  using Value = std::array<T, Row<T, P>::width>;
  constexpr Index side = line_bytes / sizeof(Value);
  const Index columns = std::max<Index>(tile.columns.filled, 0) / side * side;
  const Index rows = std::max<Index>(tile.rows.filled, 0) / side * side;
  const Index from_stride = tile.columns.from_stride;
  const Index to_stride = tile.rows.to_stride;
  const auto scale = static_cast<T>(tile.scale);
  const auto move_square = [&](Index column, Index row, Index ahead_from, Index ahead_to) {
    const auto* source = reinterpret_cast<const Value*>(from.re) + column * from_stride + row;
    auto* target = reinterpret_cast<Value*>(to.re) + row * to_stride + column;
    std::array<std::array<Value, side>, side> square;
    for (Index i = 0; i < side; ++i) {
      __builtin_prefetch(source + i * from_stride + ahead_from + side - 1, 0, 2);
      __builtin_prefetch(target + i * to_stride + ahead_to + side - 1, 1, 2);
      std::memcpy(square[i].data(), source + i * from_stride, line_bytes);
    }
    for (Index j = 0; j < side; ++j) {
      std::array<T, line_bytes / sizeof(T)> line;
      for (Index i = 0; i < side; ++i) {
        std::memcpy(&line[i * Row<T, P>::width], &square[i][j], sizeof(Value));
      }
      for (T& value : line) value *= scale;
      std::memcpy(target + j * to_stride, line.data(), line_bytes);
    }
  };
  // The long way round is the outer loop, and what lies two squares along it is fetched early.
  const bool wide = columns >= rows;
  const Index length = wide ? columns : rows;
  for (Index outer = 0; outer < length; outer += side) {
    const Index ahead = outer + 2 * side < length ? 2 * side : 0;
    for (Index inner = 0; inner < (wide ? rows : columns); inner += side) {
      wide ? move_square(outer, inner, ahead * from_stride, ahead)
           : move_square(inner, outer, ahead, ahead * to_stride);
    }
  }

  const auto copy_rest = [&](Index column, Index row, Index end_row) {
    Tile rest = tile;
    rest.columns.extent -= column;
    rest.columns.filled -= column;
    rest.rows.extent = end_row - row;
    rest.rows.filled -= row;
    const auto bytes = Index{sizeof(Value)};
    if (rest.columns.extent > 0) {
      copy_tile<T, P, T, P>(rest, from + (column * from_stride + row) * bytes,
                            to + (row * to_stride + column) * bytes);
    }
  };
  copy_rest(columns, 0, rows);
  copy_rest(0, rows, tile.rows.extent);
}

auto select_transpose(Element element) {
  const bool real = element.parts == Parts::real;
  if (element.scalar == Scalar::f32) {
    return real ? transpose_tile<float, Parts::real> : transpose_tile<float, Parts::interleaved>;
  }
  return real ? transpose_tile<double, Parts::real> : transpose_tile<double, Parts::interleaved>;
}

template <class S, class D, Parts SP>
auto select_copy(Parts to) {
  if (to == Parts::real) return copy_tile<S, SP, D, Parts::real>;
  if (to == Parts::split) return copy_tile<S, SP, D, Parts::split>;
  return copy_tile<S, SP, D, Parts::interleaved>;
}

template <class S, class D>
auto select_copy(Parts from, Parts to) {
  if (from == Parts::real) return select_copy<S, D, Parts::real>(to);
  if (from == Parts::split) return select_copy<S, D, Parts::split>(to);
  return select_copy<S, D, Parts::interleaved>(to);
}

auto select_copy(Element from, Element to) {
  if (from.scalar == Scalar::i16) return select_copy<std::int16_t, float>(from.parts, to.parts);
  if (from.scalar == Scalar::f32) return select_copy<float, float>(from.parts, to.parts);
  return select_copy<double, double>(from.parts, to.parts);
}

}  // namespace

Remap make_remap(const Layout& from, const Layout& to, double scale) {
  Remap remap{from.element, to.element, scale};
  Remap::Axis* const first = remap.axes.data();
  Remap::Axis* end = first;
  const auto order = to.memory_order();
  for (auto i = order.rbegin(); i != order.rend(); ++i) {
    const Remap::Axis axis{to.extents[*i], std::min(from.extents[*i], to.extents[*i]),
                           from.strides[*i], to.strides[*i]};
    if (axis.extent == 1) continue;
    Remap::Axis* const inner = end == first ? nullptr : end - 1;
    if (inner != nullptr && inner->filled == inner->extent &&
        axis.from_stride == inner->from_stride * inner->extent &&
        axis.to_stride == inner->to_stride * inner->extent) {
      inner->filled *= axis.filled;
      inner->extent *= axis.extent;
    } else {
      *end++ = axis;
    }
  }
  remap.rank = std::max(static_cast<int>(end - first), 2);

  Remap::Axis* fastest = first;
  for (Remap::Axis* axis = first; axis != end; ++axis) {
    if (axis->filled > 1 && axis->from_stride > 0 && axis->from_stride < fastest->from_stride) {
      fastest = axis;
    }
  }
  remap.transposes = fastest != first;
  if (remap.transposes) std::rotate(first + 1, fastest, fastest + 1);
  return remap;
}

HostRemap::HostRemap(const Layout& from, const Layout& to, double scale, bool streaming)
    : remap_(make_remap(from, to, scale)), copy_(select_copy(from.element, to.element)) {
  auto& axes = remap_.axes;
  // The inner loop should be long; a few channels are better served by the outer one.
  const bool narrow = axes[0].extent < 8 && axes[1].extent > axes[0].extent;
  if (narrow) std::swap(axes[0], axes[1]);
  const bool far_columns = remap_.transposes && !narrow && axes[1].extent >= 8;
  const Index columns = narrow || remap_.transposes ? tile_elements / 8 : tile_elements;
  tile_columns_ = std::min(axes[0].extent, far_columns ? transposed_columns : columns);
  if (far_columns && from.element == to.element && planes_of(to.element) == 1 &&
      axes[0].to_stride == 1 && axes[1].from_stride == 1) {
    copy_ = select_transpose(to.element);
    constexpr Index square_side = 64;
    tile_columns_ = std::min(axes[0].extent, std::max(square_side, tile_elements / axes[1].extent /
                                                                       square_side * square_side));
  }
  tile_rows_ = std::min(axes[1].extent, tile_elements / tile_columns_);
  tiles_ = ceil_div(axes[0].extent, tile_columns_) * ceil_div(axes[1].extent, tile_rows_);
  for (int i = 2; i < remap_.rank; ++i) tiles_ *= axes[i].extent;
  whole_ = {axes[0], axes[1], scale, streaming};
}

void HostRemap::run(Data from, Data to, int threads) const {
  if (tiles_ == 1) return copy_(whole_, from, to);
  parallel_for(ceil_div(tiles_, tiles_per_job), threads, [&](Index job) {
    const Index end = std::min((job + 1) * tiles_per_job, tiles_);
    for (Index index = job * tiles_per_job; index < end; ++index) run_tile(index, from, to);
  });
}

void HostRemap::run_tile(Index index, Data from, Data to) const {
  Tile tile = whole_;
  Index from_offset = 0;
  Index to_offset = 0;
  bool filled = true;
  for (int i = 0; i < remap_.rank; ++i) {
    const Remap::Axis& axis = remap_.axes[i];
    const Index step = i == 0 ? tile_columns_ : (i == 1 ? tile_rows_ : 1);
    const Index steps = ceil_div(axis.extent, step);
    const Index start = index % steps * step;
    index /= steps;
    from_offset += start * axis.from_stride;
    to_offset += start * axis.to_stride;
    filled = filled && start < axis.filled;
    if (i >= 2) continue;
    Remap::Axis& part = i == 0 ? tile.columns : tile.rows;
    part.extent = std::min(step, axis.extent - start);
    part.filled = std::min(step, axis.filled - start);
  }
  if (!filled) tile.rows.filled = from_offset = 0;
  copy_(tile, from + from_offset * bytes_of(remap_.from), to + to_offset * bytes_of(remap_.to));
}

}  // namespace crossfft::core
