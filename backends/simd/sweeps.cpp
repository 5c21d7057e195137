// Several axes, as a sweep along each. The inner axes are finished while they are in the cache.
#include "backends/simd/sweeps.hpp"

#include "backends/simd/sizes.hpp"
#include "core/problem/split.hpp"
#include "core/problem/tiling.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::simd {
namespace {

using core::Data;
using core::Problem;
using core::StepPtr;

/// The outermost axis, and all the others.
class TwoParts final : public core::Step {
 public:
  TwoParts(Planner& planner, const Problem& problem, const Context& context)
      : meets_in_input_(problem.type == core::Type::c2r) {
    const auto in_place = split_axes_in_place(problem, problem.rank() - 1);
    const auto [first, second] = in_place ? *in_place : split_axes(problem, problem.rank() - 1);
    if (!in_place) between_bytes_ = first.out.storage_bytes();
    const bool is_cold = sizes::is_cold(first.out.bytes() * IKNOB(C2, 4) / 4, context.threads);
    const bool meets_outside = in_place && !meets_in_input_;
    first_ = sweeps(planner, first, {context.threads, context.in_is_cold, is_cold || (meets_outside && context.out_is_cold)});
    second_ = sweeps(planner, second, {context.threads, is_cold, is_cold || (!meets_outside && context.out_is_cold)});
  }

  Index scratch_bytes() const override {
    return between_bytes_ + std::max(first_->scratch_bytes(), second_->scratch_bytes());
  }

  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId queue) const override {
    const Data between = between_bytes_ > 0 ? Data{scratch} : (meets_in_input_ ? in : out);
    first_->enqueue(in, between, scratch + between_bytes_, queue);
    second_->enqueue(between, out, scratch + between_bytes_, queue);
  }

 private:
  bool meets_in_input_;
  Index between_bytes_ = 0;
  StepPtr first_, second_;
};

class Tiles final : public core::Step {
 public:
  Tiles(Planner& planner, const core::Tiling& tiling, Context context)
      : tiling_(tiling),
        workers_(workers_for(tiling.count(), context.threads,
                             tiling.shapes().front().item_bytes())) {
    context.threads = threads_within(workers_, context.threads, tiling.shapes().front().item_bytes());
    for (const Problem& shape : tiling_.shapes()) {
      steps_.push_back(std::make_shared<TwoParts>(planner, shape, context));
      worker_bytes_ = std::max(worker_bytes_, steps_.back()->scratch_bytes());
    }
  }

  Index scratch_bytes() const override { return workers_ * worker_bytes_; }

  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId queue) const override {
    core::share_out(tiling_.count(), workers_, [&](Index index, Index worker) {
      const core::Tiling::Tile tile = tiling_[index];
      steps_[tile.shape]->enqueue(in + tile.in_offset, out + tile.out_offset,
                                  scratch + worker * worker_bytes_, queue);
    });
  }

 private:
  core::Tiling tiling_;
  int workers_;
  std::vector<StepPtr> steps_;
  Index worker_bytes_ = 0;
};

}  // namespace

StepPtr sweeps(Planner& planner, const Problem& problem, const Context& context) {
  if (problem.rank() == 1) {
    const StepPtr columns = column_sweep(planner, problem, context);
    return columns ? columns : row_sweep(planner, problem, context);
  }
  const Index share = problem.batch() / context.threads * problem.item_bytes();
  const core::Tiling tiling(problem, items_per_tile(problem, std::min(IKNOB(TILE, 16 * core::KiB), share), 2 * line_bytes));
  if (tiling.count() > 1) return std::make_shared<Tiles>(planner, tiling, context);
  return std::make_shared<TwoParts>(planner, problem, context);
}

}  // namespace crossfft::simd
