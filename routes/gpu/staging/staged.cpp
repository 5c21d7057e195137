#include "routes/gpu/staging/staged.hpp"

#include <algorithm>

#include "core/system/thread_pool.hpp"
#include "routes/gpu/staging/staging_ring.hpp"
#include "routes/sizes.hpp"

namespace crossfft::routes {
namespace {

using Way = StagingRing::Way;

std::vector<core::Event> ring_events(core::Device& device, Site site, Index slot_bytes) {
  const Index slots = std::min(
      sizes::ring_bytes / sizes::staging_buffer_bytes * (sizes::staging_buffer_bytes / slot_bytes),
      sizes::most_ring_slots);
  std::vector<core::Event> events(site.memory == Memory::host ? slots : 0);
  for (core::Event& event : events) event = make_event(device);
  return events;
}

}  // namespace

class Staging::Run {
 public:
  Run(const Staging& staging, const StagingPool::Lease& lease, const Chunks& chunks, Data in,
      Data out, std::byte* memory, const std::vector<core::Queue>& lanes)
      : up_(Way::up, staging.slot_bytes_, staging.streams_input_, staging.up_events_, lease, 0),
        down_(Way::down, staging.slot_bytes_, staging.streams_output_, staging.down_events_, lease,
              staging.buffers_for(staging.up_events_)),
        device_(staging.device_),
        chunks_(chunks),
        lanes_(lanes),
        in_(in),
        out_(out),
        memory_(memory) {}

  bool is_finished() const {
    return retired_ == chunks_.count() && up_.closed() == up_.opened() &&
           down_.closed() == down_.opened();
  }

  /// Does all that can be done without waiting.
  void advance() {
    upload();
    transform();
    download();
  }

  /// Results first: they free the slots that hold everything else up.
  bool copy_slice() { return down_.copy_slice() || up_.copy_slice(); }

 private:
  Chunks::Chunk chunk(Index index) const { return chunks_.at(index, in_, out_, memory_); }
  core::QueueId lane(Index index) const { return lanes_[index % chunks_.lanes()].get(); }

  /// Whether the lane's previous chunk is wholly enqueued.
  bool has_lane(Index index) const { return index < retired_ + chunks_.lanes(); }

  void upload() {
    for (; sent_ < up_.opened() && up_[sent_].is_copied() && has_lane(up_[sent_].chunk); ++sent_) {
      const StagingRing::Slot& slot = up_[sent_];
      device_.copy({slot.on_device, slot.pinned, slot.bytes()}, lane(slot.chunk));
      device_.record(slot.event, lane(slot.chunk), false);
      if (slot.ends_chunk) ++uploaded_;
    }
    while (up_.closed() < sent_ && device_.is_done(up_[up_.closed()].event)) up_.close();
    while (up_.has_free_slot() && up_.next_chunk() < chunks_.count()) {
      up_.open(chunk(up_.next_chunk()));
      up_.post();
    }
  }

  void transform() {
    const Index ready = chunks_.in_passage() == Passage::staged ? uploaded_ : chunks_.count();
    for (; transformed_ < ready && has_lane(transformed_); ++transformed_) {
      chunks_.enqueue(chunk(transformed_), lane(transformed_));
      if (chunks_.out_passage() != Passage::staged) ++retired_;
    }
  }

  void download() {
    while (down_.closed() < down_.posted() && down_[down_.closed()].is_copied()) down_.close();
    while (down_.has_free_slot() && down_.next_chunk() < transformed_) {
      const StagingRing::Slot& slot = down_.open(chunk(down_.next_chunk()));
      device_.copy({slot.pinned, slot.on_device, slot.bytes()}, lane(slot.chunk));
      device_.record(slot.event, lane(slot.chunk), false);
      if (slot.ends_chunk) ++retired_;
    }
    while (down_.posted() < down_.opened() && device_.is_done(down_[down_.posted()].event)) {
      down_.post();
    }
  }

  StagingRing up_, down_;
  core::Device& device_;
  const Chunks& chunks_;
  const std::vector<core::Queue>& lanes_;
  Data in_, out_;
  std::byte* memory_;
  Index sent_ = 0;                                      // slots
  Index uploaded_ = 0, transformed_ = 0, retired_ = 0;  // chunks enqueued that far
};

Staging::Staging(core::Device& device, const Computation& work, Sites sites, Index chunk_bytes,
                 int threads)
    : device_(device),
      threads_(threads),
      slot_bytes_(core::round_up(std::min({chunk_bytes, std::max(work.in.bytes(), work.out.bytes()),
                                           sizes::staging_buffer_bytes}),
                                 core::storage_alignment)),
      streams_input_(work.in.bytes() < sizes::cached_input_bytes),
      streams_output_(work.out.bytes() >= sizes::streaming_bytes),
      up_events_(ring_events(device, sites.in, slot_bytes_)),
      down_events_(ring_events(device, sites.out, slot_bytes_)) {
  StagingPool::instance().reserve(device, buffers_for(up_events_) + buffers_for(down_events_));
}

Index Staging::buffers_for(const std::vector<core::Event>& ring) const {
  return core::ceil_div(std::ssize(ring), sizes::staging_buffer_bytes / slot_bytes_);
}

void Staging::run(const Chunks& chunks, Data in, Data out, std::byte* memory,
                  const std::vector<core::Queue>& lanes) const {
  const StagingPool::Lease lease(device_, buffers_for(up_events_) + buffers_for(down_events_));
  Run run(*this, lease, chunks, in, out, memory, lanes);
  std::atomic<bool> stop{false};
  const auto copy_or_wait = [&](core::Backoff& backoff) {
    run.copy_slice() ? backoff.reset() : backoff.pause();
  };
  const auto help = [&](auto&&...) {
    for (core::Backoff backoff; !stop.load(std::memory_order_relaxed);) copy_or_wait(backoff);
  };
  const core::Team team(threads_ - 1, help);
  try {
    // The lanes use the buffers, whose lease ends here.
    run_or_drain(device_, lanes, [&] {
      for (core::Backoff backoff; !run.is_finished(); copy_or_wait(backoff)) run.advance();
    });
  } catch (...) {
    stop = true;
    throw;
  }
  stop = true;
}

}  // namespace crossfft::routes
