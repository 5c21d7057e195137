#include "dispatch/cost/gpu_costs.hpp"

#include <algorithm>

#include "dispatch/backends.hpp"
#include "dispatch/cost/parameters.hpp"
#include "routes/sizes.hpp"

namespace crossfft::dispatch {
namespace {

using core::MiB;
using core::Scalar;

// One more kernel in a queue, against launching the first and waiting for it.
constexpr double kernel_part = 0.2;
// A chunk's two copies and its transform, counted in kernels.
constexpr int kernels_per_chunk = 4;
// One more kernel costs this much more in a chunk, between copies, than behind another kernel.
constexpr double chunked_kernel_weight = 2.5;
// Past these, mapping never gains on copying, and how much it loses depends on the library. A lone
// transform has no copies to overlap, but its passes stride badly at a power of two.
constexpr Index most_mapped_batch_bytes = 2 * MiB;
constexpr Index most_mapped_power_bytes = 8 * MiB;
constexpr Index most_mapped_single_bytes = 24 * MiB;
constexpr double mapped_part = 0.95;  // of the time with copies, for such a transform
// Past this, the two sides no longer stay in the caches while they are staged.
constexpr Index most_staged_whole_bytes = 3 * MiB;
static_assert(2 * most_staged_whole_bytes <= routes::sizes::staging_buffer_bytes);

}  // namespace

struct GpuCosts::Load {
  Index item_bytes, bytes;
  Curve::Size item, all;
  int extra_kernels;
  double compute;        ///< seconds of the kernels on their own
  double extra_seconds;  ///< beyond what the measured rows took of those
};

GpuCosts::GpuCosts(const Sources& sources)
    : mapped_short_rows_(sources.gpu({.family = Family::short_rows, .route = RouteKind::mapped})) {
  const auto timed = [&](RouteKind kind, int threads, Index chunk_bytes) {
    Series::Key key{.route = kind, .threads = threads, .chunk_bytes = chunk_bytes};
    Timed route{{kind, threads, chunk_bytes}, sources.gpu(key), {}};
    key.family = Family::power;
    if (kind != RouteKind::staged_whole) route.whole = sources.gpu(key);
    return route;
  };
  mapped_ = timed(RouteKind::mapped, 1, 0);
  kernel_seconds_ = kernel_part * mapped_.rows(0);
  for (const Scalar precision : {Scalar::f32, Scalar::f64}) {
    resident_[static_cast<std::size_t>(precision)] = {
        sources.gpu({Family::rows, core::Type::c2c, precision, RouteKind::resident}),
        sources.gpu({Family::prime_rows, core::Type::c2c, precision, RouteKind::resident})};
  }
  for (const Index chunk : pipelined_chunks) {
    pipelined_.push_back(timed(RouteKind::pipelined, 1, chunk));
  }
  const std::vector<int> ladder = thread_ladder(sources.cores());
  staged_.reserve(ladder.size() * staged_chunks.size());
  for (const int threads : ladder) {
    staged_whole_.push_back(timed(RouteKind::staged_whole, threads, 0));
    for (const Index chunk : staged_chunks) {
      staged_.push_back(timed(RouteKind::staged, threads, chunk));
    }
  }
}

GpuCosts::Load GpuCosts::load_of(const Workload& work, Index batch, bool is_mapped) const {
  const Curve::Size computed(work.item_bytes * batch);
  const double compute =
      work.gpu_passes *
      resident_[static_cast<std::size_t>(work.precision)][work.rough_count > 0 ? 1 : 0](computed);
  // Mapped frames cross PCIe as often as they overlap.
  const Index item_bytes =
      std::max(work.moved_item_bytes, is_mapped && work.is_operation ? work.item_bytes : 0);
  const int extra_kernels = work.extra_kernels + (is_mapped ? work.mapped_kernels : 0);
  return {item_bytes,
          item_bytes * batch,
          Curve::Size(item_bytes),
          Curve::Size(item_bytes * batch),
          extra_kernels,
          compute,
          std::max(compute - resident_[0][0](computed), 0.0) + extra_kernels * kernel_seconds_};
}

double GpuCosts::mapped_seconds(const Load& load) const {
  if (load.item_bytes <= gpu_figures().single_pass_bytes) {
    return load.extra_seconds + (load.item_bytes < gpu_figures().short_row_bytes
                                     ? mapped_short_rows_(load.all)
                                     : mapped_.rows(load.all));
  }
  // The measured transforms had a second pass and a scatter already.
  return load.extra_seconds - std::min(load.extra_kernels, 2) * kernel_seconds_ +
         mapped_.whole(std::max(load.bytes, 2 * gpu_figures().single_pass_bytes));
}

double GpuCosts::chunked_seconds(const Timed& route, const Load& load) const {
  const Index chunk = route.choice.chunk_bytes;
  // A chunk holds whole transforms, and so may be half empty.
  const Index filled = std::max<Index>(chunk / load.item_bytes, 1) * load.item_bytes;
  const double chunks = static_cast<double>(load.bytes) / static_cast<double>(filled);
  const double launching =
      chunks * (kernels_per_chunk + chunked_kernel_weight * load.extra_kernels) * kernel_seconds_;
  // The first transform must be all there before any result can start back.
  const double lead_in =
      load.item_bytes > chunk ? route.whole(load.item) - route.rows(load.item) : 0;
  // Launching holds up the thread that does it, most of all if that also copies.
  const double distraction = chunks * load.extra_kernels * kernel_seconds_ *
                             (route.choice.kind == RouteKind::staged ? 1 : kernel_part);
  return std::max({route.rows(load.all) + lead_in + distraction, launching, load.compute}) +
         load.extra_seconds / std::max(chunks, 1.0);
}

Estimate GpuCosts::pipelined(const Workload& work, Index batch) const {
  const Load load = load_of(work, batch, false);
  Estimate best;
  for (const Timed& route : pipelined_) {
    const double seconds = chunked_seconds(route, load);
    // Chunks that hold no whole transform only divide its copies.
    if (best.choice.chunk_bytes < load.item_bytes || seconds < best.seconds) {
      best = {route.choice, seconds};
    }
  }
  return best;
}

void GpuCosts::estimate(const Workload& work, Memory memory, int cores,
                        Estimates& estimates) const {
  const Load load = load_of(work, work.batch, false);
  if (memory == Memory::device) {
    return estimates.push_back(
        {{RouteKind::resident}, load.compute + load.extra_kernels * kernel_seconds_});
  }
  const Load over_pcie = load_of(work, work.batch, true);
  const double mapped = mapped_seconds(over_pcie);
  if (memory == Memory::pinned) {
    const Index most_bytes =
        work.family == Family::power ? most_mapped_power_bytes : most_mapped_single_bytes;
    if (work.batch == 1 && !work.is_operation && load.bytes <= most_bytes) {
      estimates.push_back(
          {mapped_.choice, std::min(mapped, mapped_part * pipelined(work, 1).seconds)});
    } else if (over_pcie.bytes <= most_mapped_batch_bytes) {
      estimates.push_back({mapped_.choice, mapped});
    }
  }
  if (memory == Memory::host && over_pcie.bytes <= most_staged_whole_bytes) {
    const double beyond_rows = mapped - mapped_.rows(load.all);
    for (const Timed& route : staged_whole_) {
      if (route.choice.threads <= cores) {
        estimates.push_back({route.choice, route.rows(load.all) + std::max(beyond_rows, 0.0)});
      }
    }
  }
  if (memory == Memory::pinned) return estimates.push_back(pipelined(work, work.batch));
  for (const Timed& route : staged_) {
    // Chunks larger than the data are all the same route.
    const Index chunk = route.choice.chunk_bytes;
    if (route.choice.threads <= cores &&
        (chunk == staged_chunks.front() || chunk < 2 * load.bytes)) {
      estimates.push_back({route.choice, chunked_seconds(route, load)});
    }
  }
}

}  // namespace crossfft::dispatch
