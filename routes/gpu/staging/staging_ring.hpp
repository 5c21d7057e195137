#pragma once

#include <atomic>
#include <span>

#include "routes/gpu/chunks.hpp"
#include "routes/gpu/staging/staging_pool.hpp"

namespace crossfft::routes {

/// One direction of a staged run: that side of every chunk, cut into pieces that pass in order
/// through a ring of pinned slots. One thread moves the pieces along; any may `copy_slice`.
class StagingRing {
 public:
  enum class Way { up, down };

  struct Piece {
    Index chunk = 0;
    bool ends_chunk = false;
    const Packing* packing = nullptr;
    Index first = 0, count = 0;      ///< elements of one plane
    std::byte* array = nullptr;      ///< the caller's plane
    std::byte* on_device = nullptr;  ///< the piece's own place
    std::byte* slot = nullptr;
    core::EventId event = nullptr;  ///< for its copy across the link
    std::atomic<Index> slices_left{0};

    Index bytes() const { return count * packing->element_bytes(); }
    bool is_copied() const { return slices_left.load(std::memory_order_acquire) == 0; }
  };

  /// A ring without events has no pieces.
  StagingRing(Way way, Index piece_bytes, bool streaming, std::span<const core::Event> events,
              const StagingPool::Lease& lease, Index first_slot);

  /// Pieces are numbered in order. These many have been opened, and closed again.
  Index opened() const { return opened_; }
  Index closed() const { return closed_; }
  Piece& operator[](Index number) { return pieces_[number % std::ssize(pieces_)]; }

  bool has_free_slot() const { return opened_ - closed_ < std::ssize(pieces_); }
  Index next_chunk() const { return chunk_; }

  /// Gives a slot to the next piece, which belongs to `next_chunk()`.
  Piece& open(const Chunks::Chunk& chunk);
  void close() { ++closed_; }

  /// Lets threads copy the next piece between its slot and the caller's array.
  void post();
  Index posted() const { return posted_slices_.load(std::memory_order_relaxed) / slices_; }

  /// False if there was nothing to do.
  bool copy_slice();

 private:
  Way way_;
  bool streaming_;
  Index piece_bytes_;
  Index slices_;  // in each piece
  std::vector<Piece> pieces_;
  Index opened_ = 0, closed_ = 0;
  Index chunk_ = 0, first_ = 0;
  int plane_ = 0;
  alignas(64) std::atomic<Index> posted_slices_{0};
  alignas(64) std::atomic<Index> taken_slices_{0};
};

}  // namespace crossfft::routes
