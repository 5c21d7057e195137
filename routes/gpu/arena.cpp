#include "routes/gpu/arena.hpp"

#include "core/system/failure.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::routes {

void Arena::reserve(core::Device& device, Index bytes) {
  if (bytes == 0) return;
  const std::lock_guard lock(mutex_);
  if (device_ != nullptr && device_ != &device) {
    core::refuse("workspace lies on GPU ", device_->index(), ", but the plan runs on GPU ",
                 device.index(), "; give each GPU its own");
  }
  if (bytes <= size_) return;
  if (device_ == nullptr) {
    last_use_ = make_event(device);
    last_use_in_graph_ = make_event(device);
    device_ = &device;
  }
  core::DeviceMemory larger = allocate(device, bytes, Memory::device);
  if (last_capture_ != 0) {
    in_graphs_.push_back(std::move(memory_));
  } else {
    for (core::Backoff backoff; was_left_running_ && !device.is_done(last_use_.get());) {
      backoff.pause();
    }
  }
  memory_ = std::move(larger);
  size_ = bytes;
}

void Arena::Turn::begin(core::QueueId queue, std::uint64_t capture) const {
  if (!uses_memory_) return;
  if (capture != 0 && capture == arena_.last_capture_) {
    arena_.device_->wait(queue, arena_.last_use_in_graph_.get(), false);
  } else if (capture != 0 || arena_.was_left_running_) {
    arena_.device_->wait(queue, arena_.last_use_.get(), capture != 0);
  }
}

void Arena::Turn::leave_running(core::QueueId queue, std::uint64_t capture) const {
  if (!uses_memory_) return;
  arena_.was_left_running_ = true;
  arena_.device_->record(arena_.last_use_.get(), queue, capture != 0);
  if (capture == 0) return;
  arena_.last_capture_ = capture;
  arena_.device_->record(arena_.last_use_in_graph_.get(), queue, false);
}

}  // namespace crossfft::routes
