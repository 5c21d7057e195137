#include "routes/gpu/staging/staging_pool.hpp"

#include "core/system/fork.hpp"
#include "routes/sizes.hpp"

namespace crossfft::routes {
namespace {

Index most_buffers() { return sizes::staging_limit_bytes / sizes::staging_buffer_bytes; }

}  // namespace

StagingPool& StagingPool::instance() { return core::of_this_process<StagingPool>(); }

void StagingPool::grow(core::Device& device, Index count) {
  free_.reserve(most_buffers());
  std::byte* const block = device.allocate(count * sizes::staging_buffer_bytes, Memory::pinned);
  for (Index i = 0; i < count; ++i) free_.push_back(block + i * sizes::staging_buffer_bytes);
  total_ += count;
}

void StagingPool::reserve(core::Device& device, Index count) {
  const std::lock_guard lock(mutex_);
  if (total_ < count) grow(device, count - total_);
}

Index StagingPool::held_bytes() {
  const std::lock_guard lock(mutex_);
  return total_ * sizes::staging_buffer_bytes;
}

StagingPool::Lease::Lease(core::Device& device, Index count) : pool_(instance()) {
  std::unique_lock lock(pool_.mutex_);
  auto& free = pool_.free_;
  const Index missing = count - std::ssize(free);
  try {
    if (missing > 0 && pool_.total_ + missing <= most_buffers()) pool_.grow(device, missing);
  } catch (const Error& error) {
    if (error.code() != Errc::out_of_memory || pool_.total_ < count) throw;
  }
  pool_.returned_.wait(lock, [&] { return std::ssize(free) >= count; });
  buffers_.assign(free.end() - count, free.end());
  free.resize(free.size() - count);
}

StagingPool::Lease::~Lease() {
  const std::lock_guard lock(pool_.mutex_);
  pool_.free_.insert(pool_.free_.end(), buffers_.begin(), buffers_.end());
  pool_.returned_.notify_all();
}

}  // namespace crossfft::routes
