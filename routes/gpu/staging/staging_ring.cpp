#include "routes/gpu/staging/staging_ring.hpp"

#include <algorithm>

#include "routes/sizes.hpp"

namespace crossfft::routes {

StagingRing::StagingRing(Way way, Index piece_bytes, bool streaming,
                         std::span<const core::Event> events, const StagingPool::Lease& lease,
                         Index first_slot)
    : way_(way),
      streaming_(streaming),
      piece_bytes_(piece_bytes),
      slices_(std::max<Index>(piece_bytes / tuning::slice_bytes, 4)),
      pieces_(events.size()) {
  for (Index i = 0; i < std::ssize(pieces_); ++i) {
    const Index per_slot = tuning::slot_bytes / piece_bytes;
    pieces_[i].slot = lease[first_slot + i / per_slot] + i % per_slot * piece_bytes;
    pieces_[i].event = events[i].get();
  }
}

StagingRing::Piece& StagingRing::open(const Chunks::Chunk& chunk) {
  const bool up = way_ == Way::up;
  const Chunks::Side& side = up ? chunk.in : chunk.out;
  const Index element = side.packing.element_bytes();
  Piece& piece = (*this)[opened_++];
  piece.chunk = chunk_;
  piece.packing = &side.packing;
  piece.first = first_;
  piece.count = std::min(piece_bytes_ / element, side.packing.count() - first_);
  piece.array = (up ? chunk.source : chunk.target).plane(plane_);
  piece.on_device = (up ? chunk.input : chunk.output).plane(plane_) + first_ * element;

  first_ = (first_ + piece.count) % side.packing.count();
  if (first_ == 0) plane_ = (plane_ + 1) % planes_of(side.on_device.element);
  piece.ends_chunk = first_ == 0 && plane_ == 0;
  if (piece.ends_chunk) ++chunk_;
  return piece;
}

void StagingRing::post() {
  (*this)[posted()].slices_left.store(slices_, std::memory_order_relaxed);
  posted_slices_.fetch_add(slices_, std::memory_order_release);
}

bool StagingRing::copy_slice() {
  Index slice = taken_slices_.load(std::memory_order_relaxed);
  do {
    if (slice >= posted_slices_.load(std::memory_order_acquire)) return false;
  } while (!taken_slices_.compare_exchange_weak(slice, slice + 1, std::memory_order_relaxed));

  Piece& piece = (*this)[slice / slices_];
  constexpr Index whole_lines = 32;  // elements, so that no two threads write one cache line
  const Index share = core::round_up(core::ceil_div(piece.count, slices_), whole_lines);
  const Index start = slice % slices_ * share;
  const Index count = std::min(share, piece.count - start);
  if (count > 0) {
    std::byte* const packed = piece.slot + start * piece.packing->element_bytes();
    if (way_ == Way::up) {
      piece.packing->pack(piece.array, piece.first + start, count, packed, streaming_);
    } else {
      piece.packing->unpack(packed, piece.first + start, count, piece.array, streaming_);
    }
  }
  piece.slices_left.fetch_sub(1, std::memory_order_release);
  return true;
}

}  // namespace crossfft::routes
