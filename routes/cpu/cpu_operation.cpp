// An operation on the CPU: each core takes pieces that fit its cache through all their steps.
#include <cstring>

#include "core/system/thread_pool.hpp"
#include "routes/cpu/host_route.hpp"
#include "routes/cpu/host_scratch.hpp"
#include "routes/sizes.hpp"
#include "routes/steps/step_factories.hpp"

namespace crossfft::routes {
namespace {

class PiecewiseRoute final : public HostRoute {
 public:
  PiecewiseRoute(Cpu cpu, const Problem& problem)
      : HostRoute(cpu.platform, problem.out),
        workers_(static_cast<int>(std::min<Index>(problem.batch(), cpu.threads))) {
    require_room_for_one(problem);
    const Index share = core::ceil_div(problem.batch(), workers_) * problem.item_bytes();
    cpu.threads /= workers_;
    tools_ = make_host_toolkit(cpu);
    const Index bytes = std::min(share, tuning::cpu_piece_bytes);
    pieces_ = problem.operation->cut(
        problem, {bytes, std::min(share, 8 * bytes), tuning::cpu_run_bytes, false}, *tools_);
    for (const auto& shape : pieces_.shapes) {
      steps_.push_back(shape.make(shape.in, shape.out));
      worker_bytes_ = std::max(
          worker_bytes_, core::round_up(steps_.back()->scratch_bytes(), core::storage_alignment));
    }
    runs_ = core::ceil_div(pieces_.row_length, pieces_.run_length);
    tasks_ = pieces_.count / pieces_.row_length * runs_;
    workers_ = static_cast<int>(std::min<Index>(workers_, tasks_));
    scratch_.reserve(workers_ * worker_bytes_, problem.operation->name());
  }

  void run(Data in, Data out) const override {
    const HostScratch::Lease scratch = scratch_.lease();
    core::share_out(tasks_, workers_, [&](Index task, Index worker) {
      const Index first = task % runs_ * pieces_.run_length;
      for (Index along = first; along < std::min(first + pieces_.run_length, pieces_.row_length);
           ++along) {
        const core::Tiling::Tile piece = pieces_.at(task / runs_ * pieces_.row_length + along);
        steps_[piece.shape]->enqueue(in + piece.in_offset, out + piece.out_offset,
                                     scratch.get() + worker * worker_bytes_, nullptr);
      }
    });
  }

  Index held_bytes() const override { return tools_->held_bytes() + scratch_.bytes(); }

 private:
  int workers_;
  std::unique_ptr<CachingToolkit> tools_;
  core::Pieces pieces_;
  std::vector<core::StepPtr> steps_;
  Index runs_ = 1;  // in a row of pieces
  Index tasks_ = 0, worker_bytes_ = 0;
  HostScratch scratch_;
};

class SummingRoute final : public HostRoute {
 public:
  SummingRoute(const Cpu& cpu, const core::Operation::Stages& stages)
      : HostRoute(cpu.platform, stages.finishing.out),
        summing_(cpu, stages.summing),
        finishing_(cpu, stages.finishing) {
    sums_.reserve(stages.summing.out.span_bytes(), "the sums of a spectrum");
  }

  void run(Data in, Data out) const override {
    const HostScratch::Lease sums = sums_.lease();
    std::memset(sums.get(), 0, sums_.bytes());
    summing_.run(in, {sums.get()});
    finishing_.run({sums.get()}, out);
  }

  Index held_bytes() const override { return sums_.bytes() + summing_.held_bytes(); }

 private:
  PiecewiseRoute summing_, finishing_;
  HostScratch sums_;
};

}  // namespace

std::unique_ptr<Route> make_cpu_operation_route(const Cpu& cpu, const Problem& problem) {
  // Several to a thread, so that one slow core holds nobody up.
  const Index strands = cpu.threads > 1 ? Index{4} * cpu.threads : 1;
  if (const auto stages =
          problem.operation->stages(problem, {strands, tuning::sums_bytes, false})) {
    return std::make_unique<SummingRoute>(cpu, *stages);
  }
  return std::make_unique<PiecewiseRoute>(cpu, problem);
}

}  // namespace crossfft::routes
