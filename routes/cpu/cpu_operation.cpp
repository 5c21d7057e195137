// An operation on the CPU: each core takes tiles that fit its cache through all their steps.
#include <cstring>

#include "core/system/thread_pool.hpp"
#include "routes/cpu/host_route.hpp"
#include "routes/cpu/host_scratch.hpp"
#include "routes/sizes.hpp"
#include "routes/steps/step_factories.hpp"

namespace crossfft::routes {
namespace {

class OperationRoute final : public HostRoute {
 public:
  OperationRoute(Cpu cpu, const Computation& work)
      : HostRoute(cpu, work.out),
        workers_(cpu.elsewhere
                     ? 1
                     : static_cast<int>(std::min<Index>(work.transforms.batch(), cpu.threads))) {
    require_room_for_one(work.transforms);
    const Index share =
        core::ceil_div(work.transforms.batch(), workers_) * work.transforms.item_bytes();
    cpu.threads /= workers_;
    factory_ = make_cpu_factory(cpu);
    const Index bytes = std::min(share, sizes::cpu_operation_tile_bytes);
    tiles_ = work.operation->cut(
        work, {bytes, std::min(share, 8 * bytes), sizes::cpu_run_bytes, {false, false}}, *factory_);
    for (const auto& shape : tiles_.shapes) {
      steps_.push_back(shape.make(shape.in, shape.out));
      worker_bytes_ = std::max(
          worker_bytes_, core::round_up(steps_.back()->scratch_bytes(), core::storage_alignment));
    }
    runs_ = core::ceil_div(tiles_.row_length, tiles_.run_length);
    tasks_ = tiles_.count / tiles_.row_length * runs_;
    workers_ = static_cast<int>(std::min<Index>(workers_, tasks_));
    worker_bytes_ = core::worker_pitch(worker_bytes_, workers_);
    scratch_.reserve(workers_ * worker_bytes_, work.operation->name());
  }

  void run(Data in, Data out) const override {
    const HostScratch::Lease scratch = scratch_.lease();
    core::share_out(tasks_, workers_, [&](Index task, Index worker) {
      const Index first = task % runs_ * tiles_.run_length;
      for (Index along = first; along < std::min(first + tiles_.run_length, tiles_.row_length);
           ++along) {
        const core::Tiling::Tile tile = tiles_.at(task / runs_ * tiles_.row_length + along);
        steps_[tile.shape]->enqueue(in + tile.in_offset, out + tile.out_offset,
                                    scratch.get() + worker * worker_bytes_, nullptr);
      }
    });
  }

  Index held_bytes() const override { return factory_->held_bytes() + scratch_.bytes(); }

 private:
  int workers_;
  std::unique_ptr<CachingFactory> factory_;
  core::Tiles tiles_;
  std::vector<core::StepPtr> steps_;
  Index runs_ = 1;  // in a row of tiles
  Index tasks_ = 0, worker_bytes_ = 0;
  HostScratch scratch_;
};

class CpuSummingRoute final : public HostRoute {
 public:
  CpuSummingRoute(const Cpu& cpu, const core::Operation::Stages& stages)
      : HostRoute(cpu, stages.finishing.out),
        summing_(cpu, stages.summing),
        finishing_(cpu, stages.finishing),
        clears_(stages.starts_as_zero) {
    sums_.reserve(stages.summing.out.span_bytes(), "the sums of a spectrum");
  }

  void run(Data in, Data out) const override {
    const HostScratch::Lease sums = sums_.lease();
    if (clears_) std::memset(sums.get(), 0, sums_.bytes());
    summing_.run(in, {sums.get()});
    finishing_.run({sums.get()}, out);
  }

  Index held_bytes() const override { return sums_.bytes() + summing_.held_bytes(); }

 private:
  OperationRoute summing_, finishing_;
  bool clears_;
  HostScratch sums_;
};

}  // namespace

std::unique_ptr<Route> make_cpu_operation_route(const Cpu& cpu, const Computation& work) {
  // Several to a thread, so that one slow core holds nobody up. But one thread clears them all and
  // adds them up, so long segments get fewer.
  const Index each = std::clamp<Index>(sizes::cpu_sums_bytes / work.transforms.item_bytes(), 1, 4);
  const Index accumulators = cpu.threads > 1 ? each * cpu.threads : 1;
  if (const auto stages = work.operation->stages(work, {accumulators, sizes::sums_bytes, false})) {
    return std::make_unique<CpuSummingRoute>(cpu, *stages);
  }
  return std::make_unique<OperationRoute>(cpu, work);
}

}  // namespace crossfft::routes
