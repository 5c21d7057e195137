// Moves boxes between ranks with one collective call.
#pragma once

#include "interop/mpi/group.hpp"

namespace crossfft::mpi {

/// What goes to one peer, or comes from it. Both ends list the same regions in the same order.
using Parcel = std::vector<Region>;

/// One rank's sending or receiving. Each region lies within one of the blocks.
struct Endpoint {
  std::vector<Block> blocks;
  std::vector<Parcel> parcels;  ///< for each peer
  int own = 0;                  ///< this rank's place among them

  /// Parcels that are not one run of bytes are packed, which takes this much room. MPI could pack
  /// them, but moves a run several times as fast.
  Index packing_bytes() const;
};

/// Collective, unless there are no peers. `room` holds both sides' `packing_bytes`.
void exchange(const Group* peers, const Endpoint& from, const Endpoint& to, std::byte* room);

}  // namespace crossfft::mpi
