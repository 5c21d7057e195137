// Several axes, as a sweep along each. The inner axes are finished while they are in the cache.
#include "backends/simd/sweeps/sweeps.hpp"

#include <numeric>

#include "backends/simd/sizes.hpp"
#include "core/problem/split.hpp"
#include "core/problem/tiling.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::simd {
namespace {

using core::Data;
using core::Problem;

/// The outermost axis, and all the others.
class TwoParts final : public Sweep {
 public:
  TwoParts(Planner& planner, const Problem& problem, const Context& context)
      : meets_in_input_(problem.type == core::Type::c2r) {
    const auto in_place = split_axes_in_place(problem, problem.rank() - 1);
    // With whole cache lines to a row, threads that write its columns share none.
    const bool pads = problem.rank() == 2 && problem.shape.back() >= 2 * line_bytes;
    const auto [first, second] = in_place
                                     ? *in_place
                                     : split_axes(problem, problem.rank() - 1,
                                                  pads ? line_bytes / problem.complex_bytes() : 1);
    if (!in_place) between_bytes_ = first.out.storage_bytes();
    const bool is_cold = sizes::is_cold(first.out.bytes(), context.threads);
    const bool meets_in_output = in_place && !meets_in_input_;
    first_ = sweeps(
        planner, first,
        {context.threads, context.in_is_cold, is_cold || (meets_in_output && context.out_is_cold)});
    second_ =
        sweeps(planner, second,
               {context.threads, is_cold, is_cold || (!meets_in_output && context.out_is_cold)});
  }

  Index scratch_bytes() const override {
    return between_bytes_ + std::max(first_->scratch_bytes(), second_->scratch_bytes());
  }
  Index work() const override { return first_->work() + second_->work(); }

  void run(Data in, Data out, std::byte* scratch, Prefetch* prefetch) const override {
    const Data between = between_bytes_ > 0 ? Data{scratch} : (meets_in_input_ ? in : out);
    first_->run(in, between, scratch + between_bytes_, prefetch);
    second_->run(between, out, scratch + between_bytes_, prefetch);
  }

 private:
  bool meets_in_input_;
  Index between_bytes_ = 0;
  SweepPtr first_, second_;
};

/// A tile of the batch goes through all its axes before the next one starts.
class TileSweep final : public Sweep {
 public:
  TileSweep(Planner& planner, const core::Tiling& tiling, Context context) : tiling_(tiling) {
    const Problem& largest = tiling.shapes().front();
    const core::Teams teams = teams_for(tiling.count(), context.threads, largest.item_bytes());
    workers_ = teams.count;
    context.threads = teams.members;
    // The last axis leaves memory idle, so where there is room it fetches the next tile.
    const Index bytes = largest.in.span_bytes() + largest.out.span_bytes();
    if (context.threads == 1 && !sizes::is_cold(3 * bytes, 1) &&
        bytes <= 2 * (largest.in.bytes() + largest.out.bytes())) {
      if (std::exchange(context.in_is_cold, false)) in_bytes_ = largest.in.span_bytes();
      if (std::exchange(context.out_is_cold, false) && !largest.in_place) {
        out_bytes_ = largest.out.span_bytes();
      }
    }
    for (const Problem& shape : tiling_.shapes()) {
      parts_.push_back(std::make_unique<TwoParts>(planner, shape, context));
      worker_bytes_ = std::max(worker_bytes_, parts_.back()->scratch_bytes());
    }
    worker_bytes_ = core::worker_pitch(worker_bytes_, workers_);
    tile_work_ = parts_.front()->work();
  }

  Index scratch_bytes() const override { return workers_ * worker_bytes_; }
  Index work() const override { return tiling_.count() * tile_work_; }

  void run(Data in, Data out, std::byte* scratch, Prefetch* prefetch) const override {
    core::share_out(tiling_.count(), workers_, [&](Index index, Index worker) {
      const core::Tiling::Tile tile = tiling_[index];
      const auto run_tile = [&](Prefetch* ahead) {
        parts_[tile.shape]->run(in + tile.in_offset, out + tile.out_offset,
                                scratch + worker * worker_bytes_, ahead);
      };
      if (in_bytes_ + out_bytes_ == 0 || index + 1 == tiling_.count()) return run_tile(prefetch);
      const core::Tiling::Tile next = tiling_[index + 1];
      Prefetch ahead({in.re + next.in_offset, in_bytes_}, {out.re + next.out_offset, out_bytes_},
                     tile_work_);
      run_tile(&ahead);
    });
  }

 private:
  core::Tiling tiling_;
  int workers_;
  std::vector<SweepPtr> parts_;
  Index worker_bytes_ = 0, tile_work_ = 0;
  Index in_bytes_ = 0, out_bytes_ = 0;  // to prefetch
};

}  // namespace

// Sharing a transform passes its data between caches. That costs little if it fits none of them,
// and otherwise repays only a large team.
core::Teams teams_for(Index blocks, int threads, Index item_bytes) {
  constexpr int least_members = 4;
  const bool is_cold = sizes::is_cold(2 * item_bytes, 1);
  const bool are_few = blocks < Index{4} * threads;
  const auto count = static_cast<int>(is_cold && are_few ? std::gcd(blocks, threads)
                                                         : std::min<Index>(blocks, threads));
  const int members = threads / count;
  const bool shares = is_cold || (item_bytes >= sizes::shared_bytes && members >= least_members);
  return {count, shares ? members : 1};
}

OuterAxes::OuterAxes(const Problem& problem, std::size_t inner) {
  for (std::size_t i = std::max(problem.batch_rank, inner) - inner; i-- > 0;) {
    axes_.push_back({problem.shape[i],
                     {problem.in.strides[i] * core::bytes_of(problem.in.element),
                      problem.out.strides[i] * core::bytes_of(problem.out.element)}});
    count_ *= problem.shape[i];
  }
}

OuterAxes::Offsets OuterAxes::operator[](Index index) const {
  Offsets offsets;
  for (const auto& [extent, steps] : axes_) {
    offsets.in += index % extent * steps.in;
    offsets.out += index % extent * steps.out;
    index /= extent;
  }
  return offsets;
}

SweepPtr sweeps(Planner& planner, const Problem& problem, const Context& context) {
  if (problem.rank() == 1) {
    SweepPtr columns = column_sweep(planner, problem, context);
    return columns ? std::move(columns) : row_sweep(planner, problem, context);
  }
  const Index share = problem.batch() / context.threads * problem.item_bytes();
  const core::Tiling tiling(
      problem, items_per_tile(problem, std::min(sizes::block_bytes, share), 2 * line_bytes));
  if (tiling.count() > 1) return std::make_unique<TileSweep>(planner, tiling, context);
  return std::make_unique<TwoParts>(planner, problem, context);
}

}  // namespace crossfft::simd
