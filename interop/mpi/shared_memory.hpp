// Memory that the ranks of a node read from each other.
#pragma once

#include "interop/mpi/node.hpp"

namespace crossfft::mpi {

/// A segment for each rank of `Ranks::near`. Making one is collective over all ranks, and throws on
/// all. Destroying one is collective over the neighbours, if they are still in touch.
class SharedMemory : public core::Interface {
 public:
  std::byte* segment(int neighbour) const { return segments_[neighbour]; }

  /// Waits for the neighbours. What each has written is then visible to all.
  virtual void meet() const = 0;

 protected:
  std::vector<std::byte*> segments_;
};

/// A shared window of MPI's, which is pinned if `gpu` is not null.
std::unique_ptr<SharedMemory> share_host_memory(const Ranks& ranks, Index bytes, core::Device* gpu);

std::unique_ptr<SharedMemory> share_device_memory(const Ranks& ranks, Index bytes,
                                                  core::Device& gpu);

}  // namespace crossfft::mpi
