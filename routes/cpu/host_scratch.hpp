#pragma once

#include <array>
#include <atomic>

#include "core/system/host.hpp"

namespace crossfft::routes {

/// Blocks of one size for concurrent callers. It takes no lock, so a fork cannot leave it held.
class HostScratch {
 public:
  struct GiveBack {
    const HostScratch* owner;
    void operator()(std::byte* block) const { owner->keep(block); }
  };
  using Lease = std::unique_ptr<std::byte, GiveBack>;

  HostScratch() = default;
  HostScratch(const HostScratch&) = delete;
  HostScratch& operator=(const HostScratch&) = delete;
  ~HostScratch() {
    for (auto& block : spare_) core::FreeMemory()(block);
  }

  /// Allocates the first block now, so that a lack of memory shows while planning.
  void reserve(core::Index bytes, std::string_view purpose) {
    if (bytes == 0) return;
    core::require_host_memory(bytes, purpose);
    bytes_ = bytes;
    keep(core::allocate_host(bytes).release());
  }

  core::Index bytes() const { return bytes_; }

  Lease lease() const {
    if (bytes_ == 0) return {nullptr, {this}};
    for (auto& spare : spare_) {
      if (spare.load(std::memory_order_relaxed) == nullptr) continue;
      if (std::byte* block = spare.exchange(nullptr, std::memory_order_acquire)) {
        return {block, {this}};
      }
    }
    return {core::allocate_host(bytes_).release(), {this}};
  }

 private:
  void keep(std::byte* block) const {
    for (auto& spare : spare_) {
      std::byte* empty = nullptr;
      if (spare.compare_exchange_strong(empty, block, std::memory_order_release)) return;
    }
    core::FreeMemory()(block);
  }

  core::Index bytes_ = 0;
  mutable std::array<std::atomic<std::byte*>, 32> spare_{};
};

}  // namespace crossfft::routes
