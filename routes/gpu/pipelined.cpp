// Chunks go up, are transformed and come down, all at once on a few lanes. With a pageable side
// this is the route "staged", and staging/staged.cpp feeds the lanes.
#include "routes/gpu/device_route.hpp"
#include "routes/gpu/staging/staged.hpp"
#include "routes/sizes.hpp"

namespace crossfft::routes {
namespace {

class PipelinedRoute final : public DeviceRoute {
 public:
  PipelinedRoute(const Gpu& gpu, const Computation& work, Sites sites,
                 std::optional<core::Twiddle> twiddle)
      : DeviceRoute(gpu, work, sites) {
    if (sites.any(Memory::host)) {
      staging_ = std::make_unique<Staging>(device(), work, sites, gpu.chunk_bytes, gpu.threads);
    }
    for (Site* site : {&sites.in, &sites.out}) {
      // As if it were misaligned on the device, so that only our own kernels cross PCIe.
      if (gpu.maps && site->memory == Memory::pinned) *site = {Memory::device, false};
    }
    fit(work.transforms, std::max(sizes::gpu_step_bytes, work.transforms.item_bytes()),
        [&](Index tile_limit) {
          chunks_ =
              std::make_unique<Chunks>(device(), work, sites, gpu.chunk_bytes, tile_limit, twiddle);
          return Needs{chunks_->device_bytes(), chunks_->table_bytes()};
        });
    for (Index i = 0; i < chunks_->lanes(); ++i) lanes_.push_back(make_own_queue());
    handover_ = make_event(device());
  }

  Index alignment() const override {
    const bool direct =
        chunks_->in_passage() == Passage::direct || chunks_->out_passage() == Passage::direct;
    return direct ? DeviceRoute::alignment() : 1;
  }

 private:
  static Data address(Array array, Passage passage) {
    return passage == Passage::direct ? array.device : array.host;
  }

  template <class Lane>
  void enqueue_chunks(Array in, Array out, std::byte* memory, Lane lane) const {
    const Data source = address(in, chunks_->in_passage());
    const Data target = address(out, chunks_->out_passage());
    for (Index index = 0; index < chunks_->count(); ++index) {
      chunks_->enqueue(chunks_->at(index, source, target, memory), lane(index));
    }
  }

  void enqueue_on_lanes(Array in, Array out, std::byte* memory) const {
    enqueue_chunks(in, out, memory,
                   [&](Index index) { return lanes_[index % chunks_->lanes()].get(); });
  }

  void run_checked(Array in, Array out) const override {
    const Arena::Turn turn = take_turn();
    run_or_drain(device(), lanes_, [&] {
      for (const core::Queue& lane : lanes_) turn.begin(lane.get(), 0);
      if (staging_) {
        staging_->run(*chunks_, address(in, chunks_->in_passage()),
                      address(out, chunks_->out_passage()), turn.memory(), lanes_);
      } else {
        enqueue_on_lanes(in, out, turn.memory());
      }
      for (const core::Queue& lane : lanes_) device().synchronize(lane.get());
    });
  }

  void enqueue_checked(Array in, Array out, core::QueueId queue,
                       std::uint64_t capture) const override {
    if (staging_) return DeviceRoute::enqueue_checked(in, out, queue, capture);
    take_turn_on(take_turn(), queue, capture, [&](std::byte* memory) {
      // A lane that joined a capture would be lost to other callers until the capture ended.
      if (capture != 0 || lanes_.size() == 1) {
        return enqueue_chunks(in, out, memory, [&](Index) { return queue; });
      }
      run_or_drain(device(), lanes_, [&] {
        device().record(handover_.get(), queue, false);
        for (const core::Queue& lane : lanes_) device().wait(lane.get(), handover_.get(), false);
        enqueue_on_lanes(in, out, memory);
        for (const core::Queue& lane : lanes_) {
          device().record(handover_.get(), lane.get(), false);
          device().wait(queue, handover_.get(), false);
        }
      });
    });
  }

  std::unique_ptr<Staging> staging_;
  std::unique_ptr<Chunks> chunks_;
  std::vector<core::Queue> lanes_;
  core::Event handover_;
};

}  // namespace

std::unique_ptr<Route> make_pipelined_route(const Gpu& gpu, const Computation& work, Sites sites,
                                            std::optional<core::Twiddle> twiddle) {
  return std::make_unique<PipelinedRoute>(gpu, work, sites, twiddle);
}

}  // namespace crossfft::routes
