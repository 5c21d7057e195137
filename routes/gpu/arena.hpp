#pragma once

#include <atomic>
#include <mutex>
#include <vector>

#include "routes/route.hpp"

namespace crossfft::routes {

/// Device scratch memory whose users take turns: threads by a lock, queues by events.
class Arena {
 public:
  /// Grows to at least `bytes`. If that fails, it stays as it was.
  void reserve(core::Device& device, Index bytes);
  Index size() const { return size_; }

  /// Holds the arena, and with it the right to enqueue the steps that use it.
  class Turn {
   public:
    /// A turn that needs no memory has nothing to wait for.
    Turn(Arena& arena, bool uses_memory)
        : arena_(arena), lock_(arena.mutex_), uses_memory_(uses_memory) {}

    std::byte* memory() const { return arena_.memory_.get(); }

    /// Makes `queue` wait for earlier turns that may still be running.
    void begin(core::QueueId queue, std::uint64_t capture) const;
    /// For work that is still running on `queue` when the turn ends.
    void leave_running(core::QueueId queue, std::uint64_t capture) const;

   private:
    Arena& arena_;
    std::lock_guard<std::recursive_mutex> lock_;
    bool uses_memory_;
  };

 private:
  std::recursive_mutex mutex_;  // a route may hold it around a route of its own
  core::Device* device_ = nullptr;
  std::atomic<Index> size_{0};
  core::DeviceMemory memory_;
  std::vector<core::DeviceMemory> in_graphs_;  // outgrown, but a graph may still use it
  core::Event last_use_;
  core::Event last_use_in_graph_;
  bool was_left_running_ = false;
  std::uint64_t last_capture_ = 0;
};

}  // namespace crossfft::routes
