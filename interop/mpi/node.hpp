// A plan's ranks, and what those on one node share.
#pragma once

#include "core/device.hpp"
#include "interop/mpi/group.hpp"

namespace crossfft::mpi {

struct Needs {
  Index host_bytes = 0, device_bytes = 0;

  void add(Index bytes, Memory memory) {
    (memory == Memory::device ? device_bytes : host_bytes) += bytes;
  }
};

struct Ranks {
  /// Collective. At most `node_ranks` are neighbours, unless that is 0.
  Ranks(MPI_Comm communicator, Index node_ranks);

  Group all;
  Group node;                   ///< those with which this rank shares cores, memory and GPUs
  Group near;                   ///< those of them whose buffers it may read
  std::vector<int> neighbours;  ///< the numbers that those have among all
  int cores;                    ///< this rank's share

  /// Collective. Throws unless each node and each GPU could hold what its ranks need together.
  /// If `beside_others`, only a GPU's free memory counts.
  void require_room(const Needs& own, core::Device* gpu, const char* what,
                    bool beside_others = false) const;
};

}  // namespace crossfft::mpi
