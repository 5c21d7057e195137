#pragma once

#include <condition_variable>
#include <mutex>
#include <vector>

#include "routes/route.hpp"

namespace crossfft::routes {

/// The process's pinned memory for staging: buffers of one size that every plan borrows from, never
/// more than sizes::staging_limit_bytes in all. Pinning is slow, so none is given back.
class StagingPool {
 public:
  static StagingPool& instance();

  /// Makes sure that a lease of `count` buffers cannot fail.
  void reserve(core::Device& device, Index count);
  Index held_bytes();

  /// Waits for other leases to end if the pool cannot grow.
  class Lease {
   public:
    Lease(core::Device& device, Index count);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

    std::byte* operator[](Index index) const { return buffers_[index]; }

   private:
    StagingPool& pool_;
    std::vector<std::byte*> buffers_;
  };

 private:
  void grow(core::Device& device, Index count);

  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::byte*> free_;
  Index total_ = 0;
};

}  // namespace crossfft::routes
