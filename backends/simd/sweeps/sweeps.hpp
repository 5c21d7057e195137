// A batch of transforms in any layout, as sweeps along one axis at a time, in cache-sized blocks.
#pragma once

#include "backends/simd/rows/rows.hpp"
#include "core/cpu_engine.hpp"

namespace crossfft::simd {

/// A step that can be part of a larger one, and prefetch for it.
class Sweep : public core::Step {
 public:
  virtual void run(core::Data in, core::Data out, std::byte* scratch, Prefetch* prefetch) const = 0;
  /// What its kernels write, by which a Prefetch is paced.
  virtual Index work() const = 0;

  void enqueue(core::Data in, core::Data out, std::byte* scratch,
               core::QueueId /*queue*/) const override {
    run(in, out, scratch, nullptr);
  }
};
using SweepPtr = std::unique_ptr<const Sweep>;

/// What a part of a problem knows of the whole.
struct Context {
  int threads = 1;
  bool in_is_cold = false, out_is_cold = false;  ///< in no cache of the core's own
};

/// How threads divide blocks of transforms among them.
core::Teams teams_for(Index blocks, int threads, Index item_bytes);

/// The batch axes that a sweep loops over.
class OuterAxes {
 public:
  struct Offsets {
    Index in = 0, out = 0;  ///< bytes
  };

  /// All but the last `inner`.
  OuterAxes(const core::Problem& problem, std::size_t inner);

  Index count() const { return count_; }
  Offsets operator[](Index index) const;

 private:
  std::vector<std::pair<Index, Offsets>> axes_;
  Index count_ = 1;
};

/// Whether the transforms are complex columns that lie side by side, and are not too long.
bool has_columns(const core::Problem& problem);

/// Null unless the problem has such columns, and gains by it.
SweepPtr column_sweep(Planner& planner, const core::Problem& problem, const Context& context);

/// Any problem of one axis. What is not contiguous rows is repacked, a block at a time.
SweepPtr row_sweep(Planner& planner, const core::Problem& problem, const Context& context);

/// Any problem whose transforms do not interfere.
SweepPtr sweeps(Planner& planner, const core::Problem& problem, const Context& context);

}  // namespace crossfft::simd
