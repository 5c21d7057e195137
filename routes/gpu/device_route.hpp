#pragma once

#include <functional>

#include "routes/gpu/gpu.hpp"

namespace crossfft::routes {

/// What the routes that call a device share: they make it current, and check that the data lies
/// where its views claim before anything is written.
class DeviceRoute : public Route {
 public:
  DeviceRoute(Gpu gpu, const Computation& work, Sites sites);

  void run(Data in, Data out) const final;
  void enqueue(Data in, Data out, core::QueueId queue) const final;
  Index alignment() const override { return alignment_; }
  Index held_bytes() const override { return reserved_ + own_bytes_; }

 protected:
  /// An array as the CPU and as the device address it.
  struct Array {
    Data host, device;
  };

  virtual void run_checked(Array in, Array out) const = 0;

  /// By default waits for the queue and then runs, as CUDA does with pageable memory.
  virtual void enqueue_checked(Array in, Array out, core::QueueId queue,
                               std::uint64_t capture) const;

  struct Needs {
    Index scratch_bytes;
    Index own_bytes = 0;  ///< held already
  };

  /// Calls `build` with ever smaller limits on a tile's bytes until the device memory that it
  /// needs can be had.
  void fit(const Problem& transforms, Index tile_limit, const std::function<Needs(Index)>& build);

  /// Runs `work(scratch)`, which enqueues on `queue` and may leave it running.
  template <class Work>
  void take_turn_on(const Arena::Turn& turn, core::QueueId queue, std::uint64_t capture,
                    const Work& work) const {
    turn.begin(queue, capture);
    const auto enqueue = [&] {
      work(turn.memory());
      turn.leave_running(queue, capture);
    };
    run_or_drain(device(), {queue}, enqueue, capture != 0);
  }

  Arena::Turn take_turn() const { return {*gpu_.arena, reserved_ > 0}; }
  core::Device& device() const { return gpu_.device; }
  const Gpu& gpu() const { return gpu_; }

  /// Device data is read after the default queue; other data need not wait for it.
  core::Queue make_own_queue() const { return make_queue(device(), sites_.any(Memory::device)); }

 private:
  Array check(Data data, Memory claimed, Index bytes, const char* side) const;

  Gpu gpu_;
  Sites sites_;
  Index in_bytes_, out_bytes_;
  Index alignment_;
  Index reserved_ = 0, own_bytes_ = 0;
};

}  // namespace crossfft::routes
