#pragma once

#include "routes/gpu/packing.hpp"
#include "routes/steps/step_factories.hpp"
#include "routes/steps/steps.hpp"

namespace crossfft::routes {

/// How one side of a chunk gets between the caller's array and the device.
enum class Passage {
  staged,  ///< CPU threads and a copy engine, through pinned slots
  copied,  ///< a copy engine alone
  direct   ///< not at all: kernels reach it where it lies
};

/// A batch or an operation cut into chunks, each of which takes its turn in one of a few lanes of
/// device memory.
class Chunks {
 public:
  struct Transfer {
    Layout on_device;
    Packing packing;
    core::Copy rows;  ///< from a caller's plane to the device's, without the pointers
  };

  /// One chunk's arrays, on both sides of PCIe.
  struct Chunk {
    const Transfer &in, &out;
    const core::Step& step;
    Data source, target;  ///< the caller's
    Data input, output;   ///< the step's
    std::byte* scratch;
    Index first_item;  ///< within a batch of one axis
  };

  /// Chunks hold about `chunk_bytes`, or more for long transforms and long runs of memory. To
  /// spare device memory they stay within `tile_limit`, down to one transform in one lane.
  Chunks(core::Device& device, const Computation& work, Sites sites, Index chunk_bytes,
         Index tile_limit, std::optional<core::Twiddle> twiddle);

  Index count() const { return count_; }
  Index lanes() const { return lanes_; }
  Index device_bytes() const { return lanes_ * (in_bytes_ + out_bytes_ + scratch_bytes_); }
  /// Held apart from the lanes.
  Index table_bytes() const { return factory_ ? factory_->held_bytes() : 0; }
  Passage in_passage() const { return in_passage_; }
  Passage out_passage() const { return out_passage_; }

  Chunk at(Index index, Data in, Data out, std::byte* memory) const;

  /// Enqueues the transform, and around it the copies of sides that are `copied`.
  void enqueue(const Chunk& chunk, core::QueueId queue) const;

 private:
  struct Shape {
    Transfer in, out;
    StepPtr step;
  };

  void cut_batch(const Problem& problem, Sites sites, Index chunk_bytes, Index tile_limit);
  void cut_operation(const Computation& work, Sites sites, Index chunk_bytes, Index tile_limit);

  /// `make(shape, in, out)` gives the step for a shape whose arrays lie so on the device.
  template <class Shapes, class Make>
  void add_shapes(const Shapes& shapes, Sites sites, const Make& make);

  core::Device& device_;
  std::optional<core::Twiddle> twiddle_;
  std::unique_ptr<CachingFactory> factory_;
  std::function<core::Tiling::Tile(Index)> tile_at_;
  Index count_ = 0, lanes_ = 1, items_per_chunk_ = 0;
  Passage in_passage_{}, out_passage_{};
  std::vector<Shape> shapes_;
  Index in_bytes_ = 0, out_bytes_ = 0, scratch_bytes_ = 0;  // of a lane
};

}  // namespace crossfft::routes
