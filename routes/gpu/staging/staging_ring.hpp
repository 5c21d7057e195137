#pragma once

#include <atomic>
#include <span>

#include "routes/gpu/chunks.hpp"
#include "routes/gpu/staging/staging_pool.hpp"

namespace crossfft::routes {

/// One direction of a staged run: that side of every chunk passes in order through a ring of pinned
/// slots, a slot's worth at a time. One thread moves the ring along; any may `copy_slice`.
class StagingRing {
 public:
  enum class Way { up, down };

  struct Slot {
    Index chunk = 0;
    bool ends_chunk = false;
    const Packing* packing = nullptr;
    Index first = 0, count = 0;      ///< elements of one plane
    std::byte* array = nullptr;      ///< the caller's plane
    std::byte* on_device = nullptr;  ///< where the slot's data lies there
    std::byte* pinned = nullptr;
    core::EventId event = nullptr;  ///< for its copy across PCIe
    std::atomic<Index> slices_left{0};

    Index bytes() const { return count * packing->element_bytes(); }
    bool is_copied() const { return slices_left.load(std::memory_order_acquire) == 0; }
  };

  /// A ring without events has no slots.
  StagingRing(Way way, Index slot_bytes, bool streaming, std::span<const core::Event> events,
              const StagingPool::Lease& lease, Index first_buffer);

  /// Uses of a slot are numbered in order. These many have been opened, and closed again.
  Index opened() const { return opened_; }
  Index closed() const { return closed_; }
  Slot& operator[](Index number) { return slots_[number % std::ssize(slots_)]; }

  bool has_free_slot() const { return opened_ - closed_ < std::ssize(slots_); }
  Index next_chunk() const { return chunk_; }

  /// Gives the next slot to the next data of `next_chunk()`.
  Slot& open(const Chunks::Chunk& chunk);
  void close() { ++closed_; }

  /// Lets threads copy between the next slot and the caller's array.
  void post();
  Index posted() const { return posted_slices_.load(std::memory_order_relaxed) / slices_; }

  /// False if there was nothing to do.
  bool copy_slice();

 private:
  Way way_;
  bool streaming_;
  Index slot_bytes_;
  Index slices_;  // in each slot
  std::vector<Slot> slots_;
  Index opened_ = 0, closed_ = 0;
  Index chunk_ = 0, first_ = 0;
  int plane_ = 0;
  alignas(64) std::atomic<Index> posted_slices_{0};
  alignas(64) std::atomic<Index> taken_slices_{0};
};

}  // namespace crossfft::routes
