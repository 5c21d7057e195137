#include <limits>

#include "backends/simd/blocks.hpp"
#include "backends/simd/columns.hpp"
#include "backends/simd/sweeps.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::simd {
namespace {

using core::Data;
using core::Problem;

/// The last batch axis counts columns. Where those are few, several panels of them go together.
class ColumnSweep final : public core::Step {
 public:
  ColumnSweep(Radices& radices, const Problem& problem, const Context& context)
      : size_(radices.kernels().complex_bytes),
        length_(problem.shape.back()),
        from_(side_of(problem, problem.in)),
        to_(side_of(problem, problem.out)),
        fetches_in_(context.in_is_cold && IKNOB(PF, 1)),
        fetches_out_(context.out_is_cold && !problem.in_place && IKNOB(PF, 1)),
        panels_(problem.batch_rank > 1 ? problem.shape[problem.batch_rank - 2] : 1),
        outer_(problem, std::max<std::size_t>(problem.batch_rank, 2) - 2),
        blocks_(radices.kernels(), length_, problem.shape[problem.batch_rank - 1], to_.stride,
                context.in_is_cold || context.out_is_cold,
                static_cast<int>(core::ceil_div(context.threads, panels_ * outer_.count()))),
        columns_(radices, {length_, problem.inverse, problem.scale, blocks_.most_columns(), from_, to_}),
        together_(blocks_.count() > 1 ? 1 : std::clamp<Index>(group_bytes_ / (length_ * columns_.pitch()), 1, panels_)),
        groups_(core::ceil_div(panels_, together_)),
        tasks_(outer_.count() * groups_ * blocks_.count()),
        workers_(workers_for(tasks_, context.threads, false)),
        work_bytes_(core::round_up(together_ * columns_.work_bytes(), line_bytes)) {}

  Index scratch_bytes() const override { return workers_ * work_bytes_; }

  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId /*queue*/) const override {
    core::share_out(tasks_, workers_, [&](Index index, Index worker) {
      const Task task = task_at(index, in.re, out.re);
      if (task.columns <= 0) return;
      Prefetch ahead;
      if ((fetches_in_ || fetches_out_) && index + 1 < tasks_) {
        const Task next = task_at(index + 1, in.re, out.re);
        const Index bytes = next.columns * size_;
        ahead = {region(next.from, fetches_in_ ? bytes : 0, from_.stride, length_),
                 region(next.to, fetches_out_ ? bytes : 0, to_.stride, length_), pace_ * columns_.sweeps() * length_ * bytes / 8};
      }
      columns_.run(task.from, task.to, task.columns, task.panels, scratch + worker * work_bytes_,
                   fetches_in_ || fetches_out_ ? &ahead : nullptr);
    });
  }

 private:
  struct Task {
    const std::byte* from;
    std::byte* to;
    Index columns, panels;
  };

  static Columns::Side side_of(const Problem& problem, const core::Layout& layout) {
    const Index size = core::bytes_of(layout.element);
    return {layout.strides.back() * size,
            problem.batch_rank > 1 ? layout.strides[problem.batch_rank - 2] * size : 0};
  }

  Task task_at(Index index, const std::byte* in, std::byte* out) const {
    Index panel = 0;
    if (index >= blocks_.count()) {
      const Index group = index / blocks_.count();
      index %= blocks_.count();
      panel = group % groups_ * together_;
      const OuterAxes::Offsets offsets = outer_[group / groups_];
      in += offsets.in + panel * from_.panel;
      out += offsets.out + panel * to_.panel;
    }
    const auto [first, columns] = blocks_.at(index, out);
    return {in + first * size_, out + first * size_, columns, std::min(together_, panels_ - panel)};
  }

  Index pace_ = IKNOB(PACE, 8);
  Index size_, length_;
  Columns::Side from_, to_;
  bool fetches_in_, fetches_out_;
  Index panels_;
  OuterAxes outer_;
  Blocks blocks_;
  Columns columns_;
  Index together_, groups_, tasks_;
  int workers_;
  Index work_bytes_;
};

}  // namespace

core::StepPtr column_sweep(Planner& planner, const Problem& problem, const Context& context) {
  if (problem.type != core::Type::c2c || problem.batch_rank == 0 || !problem.in_is_native() ||
      !problem.out_is_native()) {
    return nullptr;
  }
  const std::size_t across = problem.batch_rank - 1;
  const Index length = problem.shape.back();
  const Index width = problem.shape[across];
  if (problem.in.strides[across] != 1 || problem.out.strides[across] != 1 ||
      length * line_bytes > IKNOB(LONGCOL, 2 * core::MiB)) {
    return nullptr;
  }
  // Rows would be transposed twice.
  Radices* best = nullptr;
  const Radices& widest = planner.widths().front();
  double least = static_cast<double>(width) * planner.complex_cost({.length = length, .count = width}) +
                 16 * static_cast<double>(length) * widest.vectors(width);
  for (Radices& radices : planner.widths()) {
    const double cost = radices.vectors(width) * radices.column_cost(length) * (width % radices.kernels().lanes == 0 ? 1 : 1.05);
    if (cost < least) least = cost, best = &radices;
  }
  return best != nullptr ? std::make_shared<ColumnSweep>(*best, problem, context) : nullptr;
}

}  // namespace crossfft::simd
