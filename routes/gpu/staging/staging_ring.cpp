#include "routes/gpu/staging/staging_ring.hpp"

#include <algorithm>

#include "routes/sizes.hpp"

namespace crossfft::routes {

StagingRing::StagingRing(Way way, Index slot_bytes, bool streaming,
                         std::span<const core::Event> events, const StagingPool::Lease& lease,
                         Index first_buffer)
    : way_(way),
      streaming_(streaming),
      slot_bytes_(slot_bytes),
      slices_(std::max<Index>(slot_bytes / sizes::slice_bytes, 4)),
      slots_(events.size()) {
  for (Index i = 0; i < std::ssize(slots_); ++i) {
    const Index per_buffer = sizes::staging_buffer_bytes / slot_bytes;
    slots_[i].pinned = lease[first_buffer + i / per_buffer] + i % per_buffer * slot_bytes;
    slots_[i].event = events[i].get();
  }
}

StagingRing::Slot& StagingRing::open(const Chunks::Chunk& chunk) {
  const bool up = way_ == Way::up;
  const Chunks::Transfer& side = up ? chunk.in : chunk.out;
  const Index element = side.packing.element_bytes();
  Slot& slot = (*this)[opened_++];
  slot.chunk = chunk_;
  slot.packing = &side.packing;
  slot.first = first_;
  slot.count = std::min(slot_bytes_ / element, side.packing.count() - first_);
  slot.array = (up ? chunk.source : chunk.target).plane(plane_);
  slot.on_device = (up ? chunk.input : chunk.output).plane(plane_) + first_ * element;

  first_ = (first_ + slot.count) % side.packing.count();
  if (first_ == 0) plane_ = (plane_ + 1) % planes_of(side.on_device.element);
  slot.ends_chunk = first_ == 0 && plane_ == 0;
  if (slot.ends_chunk) ++chunk_;
  return slot;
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

  Slot& slot = (*this)[slice / slices_];
  constexpr Index whole_lines = 32;  // elements, so that no two threads write one cache line
  const Index share = core::round_up(core::ceil_div(slot.count, slices_), whole_lines);
  const Index start = slice % slices_ * share;
  const Index count = std::min(share, slot.count - start);
  if (count > 0) {
    std::byte* const packed = slot.pinned + start * slot.packing->element_bytes();
    slot.packing->copy(way_ == Way::up ? Packing::Way::pack : Packing::Way::unpack, slot.array,
                       slot.first + start, count, packed, streaming_);
  }
  slot.slices_left.fetch_sub(1, std::memory_order_release);
  return true;
}

}  // namespace crossfft::routes
