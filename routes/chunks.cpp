#include "routes/chunks.hpp"

#include <algorithm>

#include "routes/compose.hpp"
#include "routes/tuning.hpp"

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
                       row_bytes >= tuning::copied_row_bytes && pitch >= row_bytes &&
                       pitch <= core::Copy::max_pitch;
  return {nullptr, nullptr, row_bytes, pitched ? axes.extents.front() : 0, row_bytes, pitch};
}

Passage passage_of(const core::Tiling& tiling, Layout Problem::*side, Memory memory) {
  if (memory != Memory::pinned) return memory == Memory::host ? Passage::staged : Passage::direct;
  const bool simple =
      std::all_of(tiling.shapes().begin(), tiling.shapes().end(),
                  [&](const Problem& shape) { return rows_of(shape.*side).rows > 0; });
  return simple ? Passage::copied : Passage::direct;
}

Index items_per_chunk(const Problem& problem, Index chunk_bytes, Index tile_limit) {
  if (transforms_interfere(problem)) return problem.batch();
  const Index wanted = items_per_tile(problem, chunk_bytes, tuning::chunk_run_bytes);
  return std::min(wanted, tile_limit / problem.item_bytes());
}

Chunks::Side side_of(const Layout& layout, Passage passage) {
  return {passage == Passage::direct ? layout : compacted(layout), Packing(layout),
          rows_of(layout)};
}

}  // namespace

Chunks::Chunks(core::Device& device, const Problem& problem, Sites sites, Index chunk_bytes,
               Index tile_limit, std::optional<core::Twiddle> twiddle)
    : device_(device),
      twiddle_(twiddle),
      tiling_(problem, items_per_chunk(problem, chunk_bytes, tile_limit)),
      lanes_(std::min(tiling_.count(), tile_limit < problem.item_bytes() ? 1 : tuning::lanes)),
      in_passage_(passage_of(tiling_, &Problem::in, sites.in.memory)),
      out_passage_(passage_of(tiling_, &Problem::out, sites.out.memory)) {
  const bool in_moves = in_passage_ != Passage::direct;
  const bool out_moves = out_passage_ != Passage::direct;
  if (!tiling_.keeps_alignment(problem.complex_bytes())) {
    sites.in.aligned = sites.out.aligned = false;
  }
  const Sites seen{in_moves ? scratch_site : sites.in, out_moves ? scratch_site : sites.out};

  for (Problem inner : tiling_.shapes()) {
    Shape shape{side_of(inner.in, in_passage_), side_of(inner.out, out_passage_), nullptr};
    inner.in = shape.in.on_device;
    inner.out = shape.out.on_device;
    inner.in_place = inner.in_place && !in_moves && !out_moves;
    inner.may_overwrite_input = inner.may_overwrite_input || in_moves;
    shape.step = compose(device, inner, seen, tile_limit);
    if (in_moves) in_bytes_ = std::max(in_bytes_, inner.in.storage_bytes());
    if (out_moves) out_bytes_ = std::max(out_bytes_, inner.out.storage_bytes());
    scratch_bytes_ = std::max(scratch_bytes_,
                              core::round_up(shape.step->scratch_bytes(), core::storage_alignment));
    shapes_.push_back(std::move(shape));
  }
}

Chunks::Chunk Chunks::at(Index index, Data in, Data out, std::byte* memory) const {
  const core::Tiling::Tile tile = tiling_[index];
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
      index * tiling_.shapes().front().batch()};
}

void Chunks::enqueue(const Chunk& chunk, core::QueueId queue) const {
  for (int plane = 0;
       in_passage_ == Passage::copied && plane < planes_of(chunk.in.on_device.element); ++plane) {
    const core::Copy& rows = chunk.in.rows;
    device_.copy({chunk.input.plane(plane), chunk.source.plane(plane), rows.row_bytes, rows.rows,
                  rows.to_pitch, rows.from_pitch},
                 queue);
  }
  chunk.step.enqueue(chunk.input, chunk.output, chunk.scratch, queue);
  if (twiddle_) {
    core::Twiddle kernel = *twiddle_;
    kernel.first_row = chunk.first_item;
    kernel.rows = chunk.out.on_device.count() / kernel.length;
    device_.launch(kernel, chunk.output, chunk.output, queue);
  }
  for (int plane = 0;
       out_passage_ == Passage::copied && plane < planes_of(chunk.out.on_device.element); ++plane) {
    const core::Copy& rows = chunk.out.rows;
    device_.copy({chunk.target.plane(plane), chunk.output.plane(plane), rows.row_bytes, rows.rows,
                  rows.from_pitch, rows.to_pitch},
                 queue);
  }
}

}  // namespace crossfft::routes
