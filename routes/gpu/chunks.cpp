#include "routes/gpu/chunks.hpp"

#include <algorithm>

#include "routes/sizes.hpp"
#include "routes/steps/compose.hpp"

namespace crossfft::routes {
namespace {

/// The array as rows for a copy engine; no rows if it is not that simple.
core::Copy rows_of(const Layout& layout) {
  const Layout axes = merged(layout);
  const Index element = bytes_of(layout.element);
  const Index row_bytes = axes.extents.back() * element;
  const Index pitch = axes.strides.front() * element;
  if (axes.strides.back() == 1 && axes.rank() == 1) return {nullptr, nullptr, row_bytes};
  const bool pitched = axes.strides.back() == 1 && axes.rank() == 2 &&
                       row_bytes >= sizes::copied_row_bytes && pitch >= row_bytes &&
                       pitch <= core::Copy::max_pitch;
  return {nullptr, nullptr, row_bytes, pitched ? axes.extents.front() : 0, row_bytes, pitch};
}

template <class Shape>
Passage passage_of(const std::vector<Shape>& shapes, Layout Shape::*side, Memory memory) {
  if (memory != Memory::pinned) return memory == Memory::host ? Passage::staged : Passage::direct;
  const bool simple = std::all_of(shapes.begin(), shapes.end(), [&](const Shape& shape) {
    return rows_of(shape.*side).rows > 0;
  });
  return simple ? Passage::copied : Passage::direct;
}

Index items_per_chunk(const Problem& problem, Index chunk_bytes, Index tile_limit) {
  if (transforms_interfere(problem)) return problem.batch();
  const Index wanted = items_per_tile(problem, chunk_bytes, sizes::chunk_run_bytes);
  return std::min(wanted, tile_limit / problem.item_bytes());
}

Chunks::Transfer transfer_of(const Layout& layout, Passage passage) {
  return {passage == Passage::direct ? layout : compacted(layout), Packing(layout),
          rows_of(layout)};
}

}  // namespace

Chunks::Chunks(core::Device& device, const Computation& work, Sites sites, Index chunk_bytes,
               Index tile_limit, std::optional<core::Twiddle> twiddle)
    : device_(device), twiddle_(twiddle) {
  work.operation ? cut_operation(work, sites, chunk_bytes, tile_limit)
                 : cut_batch(work.transforms, sites, chunk_bytes, tile_limit);
  const bool is_resident = sites.in.memory == Memory::device && sites.out.memory == Memory::device;
  lanes_ = std::min(count_, tile_limit < work.transforms.item_bytes()
                                ? 1
                                : (is_resident ? sizes::resident_lanes : sizes::lanes));
}

template <class Shapes, class Make>
void Chunks::add_shapes(const Shapes& shapes, Sites sites, const Make& make) {
  using Given = typename Shapes::value_type;
  in_passage_ = passage_of(shapes, &Given::in, sites.in.memory);
  out_passage_ = passage_of(shapes, &Given::out, sites.out.memory);
  for (const Given& given : shapes) {
    Shape shape{transfer_of(given.in, in_passage_), transfer_of(given.out, out_passage_), nullptr};
    const Layout& in = shape.in.on_device;
    const Layout& out = shape.out.on_device;
    shape.step = make(given, in, out);
    if (in_passage_ != Passage::direct) in_bytes_ = std::max(in_bytes_, in.storage_bytes());
    if (out_passage_ != Passage::direct) out_bytes_ = std::max(out_bytes_, out.storage_bytes());
    scratch_bytes_ = std::max(scratch_bytes_,
                              core::round_up(shape.step->scratch_bytes(), core::storage_alignment));
    shapes_.push_back(std::move(shape));
  }
}

void Chunks::cut_batch(const Problem& problem, Sites sites, Index chunk_bytes, Index tile_limit) {
  const core::Tiling tiling(problem, items_per_chunk(problem, chunk_bytes, tile_limit));
  tile_at_ = [tiling](Index index) { return tiling[index]; };
  count_ = tiling.count();
  items_per_chunk_ = tiling.shapes().front().batch();
  sites = sites.aligned_if(tiling.keeps_alignment(problem.complex_bytes()));
  add_shapes(tiling.shapes(), sites, [&](Problem inner, const Layout& in, const Layout& out) {
    const bool in_moves = in_passage_ != Passage::direct;
    const bool out_moves = out_passage_ != Passage::direct;
    inner.in = in;
    inner.out = out;
    inner.in_place = inner.in_place && !in_moves && !out_moves;
    inner.may_overwrite_input = inner.may_overwrite_input || in_moves;
    return compose(device_, inner,
                   {in_moves ? scratch_site : sites.in, out_moves ? scratch_site : sites.out},
                   tile_limit);
  });
}

void Chunks::cut_operation(const Computation& work, Sites sites, Index chunk_bytes,
                           Index tile_limit) {
  // Frames overlap and results shrink, so the transforms hold more than crosses PCIe.
  const Index moved = std::max(sites.in.memory == Memory::device ? 0 : work.in.bytes(),
                               sites.out.memory == Memory::device ? 0 : work.out.bytes());
  const Index bytes =
      moved == 0
          ? sizes::gpu_operation_tile_bytes
          : chunk_bytes * std::clamp<Index>(
                              work.transforms.item_bytes() * work.transforms.batch() / moved, 1, 4);
  const auto is_aligned = [](Site site) {
    return site.memory == Memory::host || site == scratch_site;
  };
  const core::Operation::Cut cut{bytes,
                                 std::min(tile_limit, sizes::gpu_tile_bytes),
                                 sizes::chunk_run_bytes,
                                 {is_aligned(sites.in), is_aligned(sites.out)},
                                 moved == 0 ? tile_limit : 0};
  factory_ = make_device_factory(device_);
  const core::Tiles tiles = work.operation->cut(work, cut, *factory_);
  tile_at_ = tiles.at;
  count_ = tiles.count;
  add_shapes(tiles.shapes, sites,
             [](const core::Tiles::Shape& shape, const Layout& in, const Layout& out) {
               return shape.make(in, out);
             });
}

Chunks::Chunk Chunks::at(Index index, Data in, Data out, std::byte* memory) const {
  const core::Tiling::Tile tile = tile_at_(index);
  const Shape& shape = shapes_[tile.shape];
  std::byte* const lane = memory + index % lanes_ * (in_bytes_ + out_bytes_ + scratch_bytes_);
  const Data source = in + tile.in_offset;
  const Data target = out + tile.out_offset;
  return {
      shape.in,
      shape.out,
      *shape.step,
      source,
      target,
      in_passage_ == Passage::direct ? source : shape.in.on_device.in_storage(lane),
      out_passage_ == Passage::direct ? target : shape.out.on_device.in_storage(lane + in_bytes_),
      lane + in_bytes_ + out_bytes_,
      index * items_per_chunk_};
}

void Chunks::enqueue(const Chunk& chunk, core::QueueId queue) const {
  const auto copy = [&](const Transfer& side, Data to, Data from, bool up) {
    core::Copy rows = side.rows;
    if (!up) std::swap(rows.to_pitch, rows.from_pitch);
    for (int plane = 0; plane < planes_of(side.on_device.element); ++plane) {
      rows.to = to.plane(plane);
      rows.from = from.plane(plane);
      device_.copy(rows, queue);
    }
  };
  if (in_passage_ == Passage::copied) copy(chunk.in, chunk.input, chunk.source, true);
  chunk.step.enqueue(chunk.input, chunk.output, chunk.scratch, queue);
  if (twiddle_) {
    core::Twiddle kernel = *twiddle_;
    kernel.first_row = chunk.first_item;
    kernel.rows = chunk.out.on_device.count() / kernel.length;
    device_.launch(kernel, chunk.output, chunk.output, queue);
  }
  if (out_passage_ == Passage::copied) copy(chunk.out, chunk.target, chunk.output, false);
}

}  // namespace crossfft::routes
