#include <algorithm>
#include <cmath>

#include "core/operation.hpp"
#include "core/system/thread_pool.hpp"
#include "routes/gpu/device_route.hpp"

namespace crossfft::routes {
namespace {

Computation part_of(Computation work, std::size_t axis, Index extent) {
  Problem& p = work.transforms;
  p.shape[axis] = p.in.extents[axis] = p.out.extents[axis] = extent;
  if (!work.operation) return canonical(std::move(p));
  work.in.extents[axis] = work.out.extents[axis] = extent;
  return work;
}

/// The slowest batch axis that can be divided finely, so that the two sides share no cache line.
std::size_t axis_to_cut(const Computation& work) {
  constexpr Index fine_enough = 16;
  const auto batch = std::span(work.transforms.shape).first(batch_rank(work));
  return std::max_element(batch.begin(), batch.end(),
                          [&](Index a, Index b) { return a < std::min(b, fine_enough); }) -
         batch.begin();
}

class SharedRoute final : public DeviceRoute {
 public:
  SharedRoute(const Gpu& gpu, Cpu cpu, const Computation& work, Sites sites, double gpu_share)
      : DeviceRoute(gpu, work, sites),
        is_staged_(sites.any(Memory::host)),
        side_queue_(make_own_queue()),
        handover_(make_event(device())) {
    const std::size_t axis = axis_to_cut(work);
    const Index extent = work.transforms.shape[axis];
    const Index granule = extent >= 512 ? 8 : 1;  // keeps the CPU's part aligned
    const Index granules = extent / granule;
    const Index items = std::clamp(std::lround(gpu_share * static_cast<double>(granules)) * granule,
                                   granule, extent - granule);
    in_offset_ = items * work.in.strides[axis] * bytes_of(work.in.element);
    out_offset_ = items * work.out.strides[axis] * bytes_of(work.out.element);

    // One thread drives the GPU; with pageable data half of them copy for it.
    Gpu driven = gpu;
    driven.threads = is_staged_ ? std::max(cpu.threads / 2, 1) : 1;
    cpu.threads = std::max(cpu.threads - driven.threads, 1);
    is_serial_ = gpu.threads == 1;
    on_gpu_ = make_chunked_route(driven, part_of(work, axis, items), sites);
    sites.in.aligned = sites.in.aligned && in_offset_ % cpu.engine.alignment() == 0;
    sites.out.aligned = sites.out.aligned && out_offset_ % cpu.engine.alignment() == 0;
    on_cpu_ = make_cpu_route(cpu, part_of(work, axis, extent - items), sites);
  }

  void throw_queued_error() const override { on_cpu_->throw_queued_error(); }
  Index alignment() const override { return std::max(on_gpu_->alignment(), on_cpu_->alignment()); }
  Index held_bytes() const override { return on_gpu_->held_bytes() + on_cpu_->held_bytes(); }

 private:
  void run_checked(Array in, Array out) const override {
    core::parallel_for(2, is_serial_ ? 1 : 2, [&](Index part) {
      part == 0 ? on_gpu_->run(in.host, out.host)
                : on_cpu_->run(in.host + in_offset_, out.host + out_offset_);
    });
  }

  void enqueue_checked(Array in, Array out, core::QueueId queue,
                       std::uint64_t capture) const override {
    if (is_staged_) return DeviceRoute::enqueue_checked(in, out, queue, capture);
    // A queue that joined a capture would be lost to other callers until the capture ended.
    const core::QueueId beside = capture != 0 ? queue : side_queue_.get();
    const std::lock_guard lock(mutex_);
    const auto order = [&](core::QueueId earlier, core::QueueId later) {
      if (earlier == later) return;
      device().record(handover_.get(), earlier, false);
      device().wait(later, handover_.get(), false);
    };
    const auto enqueue = [&] {
      order(queue, beside);
      on_cpu_->enqueue(in.host + in_offset_, out.host + out_offset_, beside);
      on_gpu_->enqueue(in.host, out.host, queue);
      order(beside, queue);
    };
    run_or_drain(device(), {beside, queue}, enqueue, capture != 0);
  }

  bool is_staged_;
  bool is_serial_ = false;
  Index in_offset_ = 0, out_offset_ = 0;  // bytes to the CPU's part
  std::unique_ptr<Route> on_gpu_, on_cpu_;
  mutable std::mutex mutex_;
  core::Queue side_queue_;
  core::Event handover_;
};

}  // namespace

bool can_share(const Computation& work) {
  return batch_parts(work) > 1 && !transforms_interfere(work);
}

std::unique_ptr<Route> make_shared_route(const Gpu& gpu, const Cpu& cpu, const Computation& work,
                                         Sites sites, double gpu_share) {
  return std::make_unique<SharedRoute>(gpu, cpu, work, sites, gpu_share);
}

}  // namespace crossfft::routes
