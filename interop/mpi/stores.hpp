// Where a schedule's data lies. Buffers grow as their uses are named, and are allocated afterwards.
#pragma once

#include "core/companion.hpp"
#include "interop/mpi/layout/schedule.hpp"
#include "interop/mpi/shared_memory.hpp"
#include "interop/mpi/way.hpp"

namespace crossfft::mpi {

using Address = companion::Copier::Address;

/// A caller's array, or a buffer.
struct Area {
  Memory memory = Memory::host;
  bool is_chunk = true;  ///< or else a whole part, too large for a cache
  Index bytes = 0;
  std::byte* data = nullptr;
};

/// A block at its place.
struct Array {
  Block block;
  const Area* area;
  Index offset;

  Address address_of(const Region& part) const {
    return {&area->data, offset + block.offset_of(part)};
  }
};

/// The memory of one rank's two sides.
struct Sites {
  Memory in, out;

  auto operator<=>(const Sites&) const = default;
};

/// Memory that each phase divides anew into a few areas.
struct Arena {
  /// A schedule has at most a phase for each axis. A phase has at most three buffers of two halves,
  /// and three exchanges with two mailboxes each.
  using Areas = std::array<std::array<Area, 6>, 3>;

  explicit Arena(Memory memory);

  Memory memory() const { return areas[0][0].memory; }
  Index bytes() const;
  void place_at(std::byte* start);

  Areas areas;  ///< by phase and number
};

class Stores {
 public:
  /// Host buffers are pinned if `gpu` is not null.
  Stores(const Problem& problem, const Ranks& ranks, const Way& way, Sites sites,
         core::Device* gpu);

  /// Whether this rank and `peer` read each other's buffers.
  bool shares_with(int peer) const;

  /// This rank's data in a round. Only a split output has two arrays.
  std::vector<Array> arrays(const Phase& phase, const Placement& place, Index round);

  /// In a buffer of this rank or of a neighbour. Rounds take turns with its two halves, so that one
  /// can be filled while neighbours still read the other.
  Array in_buffer(const Phase& phase, int rank, int buffer, Index round, const Block& block,
                  Index offset = 0);

  Array in_mailbox(const Phase& phase, int mailbox, const Block& block, Index offset);

  /// Collective. Throws if the buffers do not fit beside the callers' `arrays`, or within the limit
  /// if that is not 0.
  void allocate(Needs arrays, Index device_memory_limit);
  Index device_bytes() const { return device_bytes_; }

  /// Null unless neighbours read each other's buffers.
  const SharedMemory* shared() const { return shared_.get(); }

  void bind(const void* input, const void* output);

 private:
  std::byte* allocate_own(Index bytes, Memory memory);

  const Problem& problem_;
  const Ranks& ranks_;
  Way way_;
  core::Device* gpu_;
  Area input_, output_, scratch_;

  std::vector<Arena> buffers_;  // of each neighbour, and of this rank among them
  Arena mailboxes_;
  Index device_bytes_ = 0;
  std::vector<Buffer<std::byte>> own_;
  std::unique_ptr<SharedMemory> shared_;
};

}  // namespace crossfft::mpi
