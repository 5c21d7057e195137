// What libcrossfft exports for libcrossfft-mpi alone, so that the two share one pool of threads and
// one set of kernels. They are built and installed together; no program may use this.
#pragma once

#include <array>
#include <crossfft/detail/export.hpp>
#include <span>

#include "core/device.hpp"

namespace crossfft::companion {

using core::Index;

/// Throws if there is no such GPU.
CROSSFFT_API core::Device& gpu(Index index);

/// Copies boxes between strided arrays: by the CPU's threads, or by the GPU if a side is on it. The
/// other side is then on a GPU too, or pinned.
class Copier : public core::Interface {
 public:
  struct Shape {
    core::Element element;
    std::array<Index, 4> extents, from_strides, to_strides;  ///< strides in bytes
    Memory from, to;
    bool streaming;  ///< the destination will have left the cache before it is read
  };

  /// In an array whose own address may change from run to run.
  struct Address {
    std::byte* const* array;
    Index offset;
  };

  struct Job {
    std::size_t shape;
    Address from, to;
  };

  /// Returns the number by which jobs name that shape.
  virtual std::size_t prepare(const Shape& shape) = 0;

  /// The CPU's jobs are done on return, and the GPU's are queued. No two may write the same bytes.
  virtual void run(std::span<const Job> jobs, core::QueueId queue) = 0;
};

/// `device` may be null if no side will be on it.
CROSSFFT_API std::unique_ptr<Copier> make_copier(core::Device* device, int threads);

}  // namespace crossfft::companion
