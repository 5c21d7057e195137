#include "backends/simd/sizes.hpp"
#include "backends/simd/sweeps/repack.hpp"
#include "backends/simd/sweeps/sweeps.hpp"
#include "core/system/thread_pool.hpp"

namespace crossfft::simd {
namespace {

using core::Data;
using core::Layout;
using core::Problem;

/// The input or the output, as rows along the last batch axis.
struct RowSide {
  RowSide(const Problem& problem, const Layout& layout, core::Element element, Index length,
          bool cold)
      : given{layout.element,
              {problem.batch_rank > 0 ? problem.shape[problem.batch_rank - 1] : 1,
               layout.extents.back()},
              {problem.batch_rank > 0 ? layout.strides[problem.batch_rank - 1] : 0,
               layout.strides.back()}},
        packed(core::packed(
            element, {given.extents[0], length},
            {given.extents[0], core::round_up(length, line_bytes / core::bytes_of(element))})),
        size(core::bytes_of(layout.element)),
        is_direct(layout.element == element && given.extents[1] == length &&
                  (given.strides[1] == 1 || length == 1)),
        is_cold(cold) {}

  bool interleaves() const {
    return !is_direct && given.strides[0] > 0 && given.strides[0] < given.strides[1];
  }
  /// As the transform sees the rows.
  Index distance() const {
    return is_direct ? given.strides[0] * size : packed.strides[0] * core::bytes_of(packed.element);
  }
  /// Nothing unless those rows are cold, and fill most of the memory that they span.
  Prefetch::Bytes to_fetch(const std::byte* first, Index rows) const {
    if (!is_cold || given.strides[1] != 1 || given.strides[0] > 2 * given.extents[1]) return {};
    return {first, ((rows - 1) * given.strides[0] + given.extents[1]) * size};
  }

  Layout given, packed;
  Index size;
  bool is_direct, is_cold;
  std::vector<Repack> repacks;  ///< for a whole block, and for the last
  Index offset = 0;             ///< of the packed block, in a worker's scratch memory
};

RowsPtr rows_for(Planner& planner, const Problem& problem, const RowShape& shape) {
  if (problem.type == core::Type::c2c) return planner.complex_rows(shape);
  if (problem.has_half_spectrum()) return real_rows(planner, shape);
  return trigonometric_rows(planner, shape, problem.kind, problem.orthogonal);
}

class RowSweep final : public Sweep {
 public:
  RowSweep(Planner& planner, const Problem& problem, const Context& context)
      : in_(problem, problem.in, problem.read_element(), problem.read_extents().back(),
            context.in_is_cold),
        out_(problem, problem.out, problem.written_element(), problem.out.extents.back(),
             context.out_is_cold && !problem.in_place),
        count_(in_.given.extents[0]),
        outer_(problem, 1) {
    const Index bytes = problem.item_bytes();
    // Interleaved rows go together, so that their cache lines are read only once.
    Index least = 1;
    for (const RowSide* side : {&in_, &out_}) {
      if (side->interleaves()) {
        least = std::max(least, line_bytes / (side->given.strides[0] * side->size));
      }
    }
    least = std::min(least, count_);
    const core::Teams teams =
        teams_for(outer_.count() * core::ceil_div(count_, least), context.threads, bytes);
    workers_ = teams.count;
    const int threads = teams.members;
    // Short complex rows are read and written in order, which the hardware foresees.
    const bool is_foreseen = problem.type == core::Type::c2c && bytes <= core::KiB;
    if (is_foreseen || bytes > sizes::cached_row_bytes || threads > 1) {
      in_.is_cold = out_.is_cold = false;
    }

    rows_ = rows_for(planner, problem,
                     {.length = problem.shape.back(),
                      .inverse = problem.type == core::Type::c2r ||
                                 (problem.type == core::Type::c2c && problem.inverse),
                      .scale = problem.scale,
                      .count = std::min(count_, core::ceil_div(problem.batch(), workers_)),
                      .in_distance = in_.distance(),
                      .out_distance = out_.distance(),
                      .in_place = problem.in_place && in_.is_direct && out_.is_direct,
                      .threads = threads});
    block_ = std::min(core::round_up(rows_->group(), least), count_);
    blocks_ = core::ceil_div(count_, block_);
    tasks_ = outer_.count() * blocks_;
    workers_ = static_cast<int>(std::min<Index>(workers_, tasks_));

    worker_bytes_ = rows_->scratch_bytes();
    for (RowSide* side : {&in_, &out_}) {
      if (side->is_direct) continue;
      side->offset = std::exchange(worker_bytes_, worker_bytes_ + block_ * side->distance());
      for (const Index rows : {block_, count_ - (blocks_ - 1) * block_}) {
        Layout given = side->given;
        Layout packed = side->packed;
        given.extents[0] = packed.extents[0] = rows;
        side->repacks.emplace_back(planner.kernels(), side == &in_ ? given : packed,
                                   side == &in_ ? packed : given, threads);
      }
    }
    worker_bytes_ = core::worker_pitch(worker_bytes_, workers_);
    is_one_call_ = tasks_ == 1 && in_.is_direct && out_.is_direct && count_ <= rows_->group();
  }

  Index scratch_bytes() const override { return workers_ * worker_bytes_; }
  Index work() const override { return outer_.count() * count_ * rows_->work(); }

  // Not through `run`, since a call is much of a short transform's time.
  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId /*queue*/) const override {
    if (is_one_call_) return rows_->run(in.re, out.re, count_, scratch, nullptr);
    run_tasks(in, out, scratch, nullptr);
  }

  void run(Data in, Data out, std::byte* scratch, Prefetch* prefetch) const override {
    if (is_one_call_) return rows_->run(in.re, out.re, count_, scratch, prefetch);
    run_tasks(in, out, scratch, prefetch);
  }

 private:
  struct Task {
    Data from, to;
    Index rows;
  };

  Task task_at(Index index, Data in, Data out) const {
    OuterAxes::Offsets offsets;
    if (index >= blocks_) {
      offsets = outer_[index / blocks_];
      index %= blocks_;
    }
    const Index first = index * block_;
    return {in + (offsets.in + first * in_.given.strides[0] * in_.size),
            out + (offsets.out + first * out_.given.strides[0] * out_.size),
            std::min(block_, count_ - first)};
  }

  [[gnu::noinline]] void run_tasks(Data in, Data out, std::byte* scratch,
                                   Prefetch* prefetch) const {
    core::share_out(tasks_, workers_, [&](Index index, Index worker) {
      const Task task = task_at(index, in, out);
      std::byte* const own = scratch + worker * worker_bytes_;
      if (!(in_.is_cold || out_.is_cold) || index + 1 == tasks_) {
        return run_task(task, own, prefetch);
      }
      const Task next = task_at(index + 1, in, out);
      Prefetch ahead(in_.to_fetch(next.from.re, next.rows), out_.to_fetch(next.to.re, next.rows),
                     rows_->work() * task.rows);
      run_task(task, own, &ahead);
    });
  }

  void run_task(const Task& task, std::byte* scratch, Prefetch* prefetch) const {
    const std::size_t shape = task.rows == block_ ? 0 : 1;
    std::byte* const from = in_.is_direct ? task.from.re : scratch + in_.offset;
    std::byte* const to = out_.is_direct ? task.to.re : scratch + out_.offset;
    if (!in_.is_direct) in_.repacks[shape].run(task.from, {from});
    for (Index row = 0; row < task.rows; row += rows_->group()) {
      rows_->run(from + row * in_.distance(), to + row * out_.distance(),
                 std::min(rows_->group(), task.rows - row), scratch, prefetch);
    }
    if (!out_.is_direct) out_.repacks[shape].run({to}, task.to);
  }

  bool is_one_call_ = false;
  RowsPtr rows_;
  RowSide in_, out_;
  Index count_;  // of rows, along the last batch axis
  OuterAxes outer_;
  Index block_ = 1, blocks_ = 1, tasks_ = 1, worker_bytes_ = 0;
  int workers_ = 1;
};

}  // namespace

SweepPtr row_sweep(Planner& planner, const Problem& problem, const Context& context) {
  return std::make_unique<RowSweep>(planner, problem, context);
}

}  // namespace crossfft::simd
