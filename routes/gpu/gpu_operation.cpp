// An operation on a GPU. Its tiles go there as chunks, and its sums stay on the device.
#include "core/system/failure.hpp"
#include "routes/gpu/device_route.hpp"
#include "routes/sizes.hpp"
#include "routes/steps/compose.hpp"

namespace crossfft::routes {
namespace {

class GpuSummingRoute final : public DeviceRoute {
 public:
  GpuSummingRoute(Gpu gpu, const Computation& work, const core::Operation::Stages& stages,
                  Sites sites)
      : DeviceRoute(gpu, work, sites),
        is_staged_(sites.any(Memory::host)),
        clears_(stages.starts_as_zero),
        bytes_(stages.summing.out.span_bytes()),
        queue_(make_own_queue()) {
    if (gpu.memory_limit > 0 && bytes_ >= gpu.memory_limit) {
      core::fail(Errc::out_of_memory, clears_ ? "the sums need " : "the median's powers need ",
                 bytes_, " bytes on the GPU, but device_memory_limit is ", gpu.memory_limit);
    }
    if (gpu.memory_limit > 0) gpu.memory_limit -= bytes_;
    gpu.sums_bytes = bytes_;
    sums_.reserve(device(), bytes_);
    summing_ = make_pipelined_route(gpu, stages.summing, {sites.in, scratch_site});
    finishing_ = make_pipelined_route(gpu, stages.finishing, {scratch_site, sites.out});
  }

  Index held_bytes() const override { return bytes_ + summing_->held_bytes(); }

 private:
  void enqueue_stages(Array in, Array out, std::byte* sums, core::QueueId queue) const {
    if (clears_) device().fill(sums, bytes_, std::byte{0}, queue);
    summing_->enqueue(in.host, {sums}, queue);
    finishing_->enqueue({sums}, out.host, queue);
  }

  void run_checked(Array in, Array out) const override {
    const Arena::Turn turn(sums_, true);
    turn.begin(queue_.get(), 0);
    run_and_wait(device(), queue_.get(),
                 [&] { enqueue_stages(in, out, turn.memory(), queue_.get()); });
  }

  void enqueue_checked(Array in, Array out, core::QueueId queue,
                       std::uint64_t capture) const override {
    if (is_staged_) return DeviceRoute::enqueue_checked(in, out, queue, capture);
    take_turn_on(Arena::Turn(sums_, true), queue, capture,
                 [&](std::byte* sums) { enqueue_stages(in, out, sums, queue); });
  }

  bool is_staged_, clears_;
  Index bytes_;
  mutable Arena sums_;
  core::Queue queue_;
  std::unique_ptr<Route> summing_, finishing_;
};

}  // namespace

std::unique_ptr<Route> make_chunked_route(const Gpu& gpu, const Computation& work, Sites sites) {
  if (!work.operation) return make_pipelined_route(gpu, work, sites);
  const Index room =
      gpu.memory_limit > 0 ? std::min(gpu.memory_limit / 4, sizes::sums_bytes) : sizes::sums_bytes;
  // Tiles that are a multiple of the lanes apart share a lane, and so run in order.
  const bool is_fused = work.operation->is_fusible() && gpu.device.library().fuses(work.transforms);
  const auto stages = work.operation->stages(work, {sizes::lanes, room, true, is_fused});
  if (stages) return std::make_unique<GpuSummingRoute>(gpu, work, *stages, sites);
  return make_pipelined_route(gpu, work, sites);
}

}  // namespace crossfft::routes
