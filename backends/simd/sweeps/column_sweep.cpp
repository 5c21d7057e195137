#include "backends/simd/blocks.hpp"
#include "backends/simd/sizes.hpp"
#include "backends/simd/sweeps/sweeps.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::simd {
namespace {

using core::Data;
using core::Problem;

/// The last batch axis counts columns. Where those are few, several panels of them go together.
class ColumnSweep final : public Sweep {
 public:
  ColumnSweep(Radices& radices, const Problem& problem, const Context& context)
      : from_(side_of(problem, problem.in, context.in_is_cold)),
        // What was read a moment ago is still in the cache, unless its rows share their sets.
        to_(side_of(problem, problem.out,
                    context.out_is_cold && (!problem.in_place || sizes::aliases(from_.stride)))),
        panels_(problem.batch_rank > 1 ? problem.shape[problem.batch_rank - 2] : 1),
        outer_(problem, 2),
        blocks_(radices,
                {problem.shape.back(), problem.inverse, problem.scale,
                 problem.shape[problem.batch_rank - 1], from_, to_},
                static_cast<int>(core::ceil_div(context.threads, panels_ * outer_.count()))),
        together_(blocks_.count() > 1
                      ? 1
                      : std::clamp<Index>(
                            sizes::group_bytes / (problem.shape.back() * blocks_.columns().pitch()),
                            1, core::ceil_div(panels_, context.threads))),
        groups_(core::ceil_div(panels_, together_)),
        tasks_(outer_.count() * groups_ * blocks_.count()),
        workers_(static_cast<int>(std::min<Index>(tasks_, context.threads))),
        work_bytes_(core::worker_pitch(
            core::round_up(together_ * blocks_.columns().work_bytes(), line_bytes), workers_)),
        work_(blocks_.columns().passes() * problem.out.bytes()) {}

  Index scratch_bytes() const override { return workers_ * work_bytes_; }

  Index work() const override { return work_; }

  void run(Data in, Data out, std::byte* scratch, Prefetch* prefetch) const override {
    core::share_out(tasks_, workers_, [&](Index index, Index worker) {
      const std::byte* from = in.re;
      std::byte* to = out.re;
      Index panel = 0;
      if (index >= blocks_.count()) {
        const Index group = index / blocks_.count();
        index %= blocks_.count();
        panel = group % groups_ * together_;
        const OuterAxes::Offsets offsets = outer_[group / groups_];
        from += offsets.in + panel * from_.panel;
        to += offsets.out + panel * to_.panel;
      }
      const auto [offset, columns] = blocks_.at(index, to);
      if (columns <= 0) return;
      blocks_.columns().run(from + offset, to + offset, columns,
                            std::min(together_, panels_ - panel), scratch + worker * work_bytes_,
                            prefetch);
    });
  }

 private:
  static Columns::Side side_of(const Problem& problem, const core::Layout& layout, bool is_cold) {
    const Index size = core::bytes_of(layout.element);
    return {layout.strides.back() * size,
            problem.batch_rank > 1 ? layout.strides[problem.batch_rank - 2] * size : 0, is_cold};
  }

  Columns::Side from_, to_;
  Index panels_;
  OuterAxes outer_;
  Blocks blocks_;
  Index together_, groups_, tasks_;
  int workers_;
  Index work_bytes_, work_;
};

}  // namespace

bool has_columns(const Problem& problem) {
  if (problem.type != core::Type::c2c || problem.batch_rank == 0 || problem.rank() != 1) {
    return false;
  }
  const std::size_t across = problem.batch_rank - 1;
  return problem.in_is_native() && problem.out_is_native() && problem.in.strides[across] == 1 &&
         problem.out.strides[across] == 1 && problem.shape.back() <= sizes::longest_column;
}

SweepPtr column_sweep(Planner& planner, const Problem& problem, const Context& context) {
  if (!has_columns(problem)) return nullptr;
  const Index length = problem.shape.back();
  const Index width = problem.shape[problem.batch_rank - 1];
  constexpr double repacking_cost = 16;  // of a vector, into rows and back
  constexpr double penalty_for_partial_vectors = 1.05;
  double least =
      static_cast<double>(width) * planner.complex_cost({.length = length, .count = width}) +
      repacking_cost * static_cast<double>(length) * planner.widths().front().vectors(width);
  Radices* best = nullptr;
  for (Radices& radices : planner.widths()) {
    const double cost = radices.vectors(width) * radices.column_cost(length) *
                        (width % radices.kernels().lanes == 0 ? 1 : penalty_for_partial_vectors);
    if (cost >= least) continue;
    least = cost;
    best = &radices;
  }
  return best != nullptr ? std::make_unique<ColumnSweep>(*best, problem, context) : nullptr;
}

}  // namespace crossfft::simd
