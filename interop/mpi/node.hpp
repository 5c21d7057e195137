#pragma once

#include "interop/mpi/group.hpp"

namespace crossfft::mpi {

/// A rank's part of the machine that it runs on.
struct NodeShare {
  int worker = 0;  ///< its number there, by which it takes a GPU
  int cores = 1;
};

/// Collective.
NodeShare share_node(const Group& ranks);

}  // namespace crossfft::mpi
