// Moves boxes between ranks with one collective call, straight from array to array.
#pragma once

#include <span>

#include "interop/mpi/group.hpp"

namespace crossfft::mpi {

/// What goes to one peer, or comes from it. Both ends list the same regions in the same order.
using Parcel = std::vector<Region>;

/// Collective. There is a parcel for each rank of `peers`, this one included, and each region
/// lies within one of the blocks of its side.
void exchange(const Group& peers, std::span<const Block> from, const std::vector<Parcel>& sent,
              std::span<const Block> to, const std::vector<Parcel>& received);

/// The same within a rank.
void copy_parcel(std::span<const Block> from, std::span<const Block> to, const Parcel& parcel);

}  // namespace crossfft::mpi
