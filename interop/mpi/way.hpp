// The ways in which ranks could exchange their data.
#pragma once

#include <crossfft/mpi.hpp>

#include "interop/mpi/node.hpp"

namespace crossfft::mpi {

struct Way {
  WithinNode within_node;
  Memory buffers;   ///< where chunks lie: on the host or the device
  Memory messages;  ///< the same for what MPI carries
  std::string reason;

  bool shares() const { return within_node != WithinNode::messages; }
};

/// Collective. The same on every rank, with the best first. Throws if `wanted` allows none.
/// `on_device` is whether the data of all ranks is.
std::vector<Way> ways_to_try(const Ranks& ranks, const Exchange& wanted, bool on_device);

}  // namespace crossfft::mpi
