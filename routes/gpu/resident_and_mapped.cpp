#include "routes/gpu/device_route.hpp"
#include "routes/sizes.hpp"
#include "routes/steps/compose.hpp"

namespace crossfft::routes {
namespace {

class DirectRoute final : public DeviceRoute {
 public:
  DirectRoute(const Gpu& gpu, const Problem& problem, Sites sites)
      : DeviceRoute(gpu, problem, sites), queue_(make_own_queue()) {
    fit(problem, sizes::gpu_step_bytes, [&](Index tile_limit) {
      step_ = compose(device(), problem, sites, tile_limit);
      return Needs{step_->scratch_bytes()};
    });
  }

 private:
  void run_checked(Array in, Array out) const override {
    const Arena::Turn turn = take_turn();
    turn.begin(queue_.get(), 0);
    run_and_wait(device(), queue_.get(),
                 [&] { step_->enqueue(in.device, out.device, turn.memory(), queue_.get()); });
  }

  void enqueue_checked(Array in, Array out, core::QueueId queue,
                       std::uint64_t capture) const override {
    take_turn_on(take_turn(), queue, capture, [&](std::byte* scratch) {
      step_->enqueue(in.device, out.device, scratch, queue);
    });
  }

  core::Queue queue_;
  StepPtr step_;
};

}  // namespace

std::unique_ptr<Route> make_direct_route(const Gpu& gpu, const Computation& work, Sites sites) {
  if (!work.operation) return std::make_unique<DirectRoute>(gpu, work.transforms, sites);
  Gpu mapping = gpu;
  mapping.maps = true;
  return make_chunked_route(mapping, work, sites);
}

}  // namespace crossfft::routes
