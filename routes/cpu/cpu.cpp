#include "routes/cpu/cpu.hpp"

#include <algorithm>
#include <numeric>

#include "core/problem/split.hpp"
#include "core/problem/tiling.hpp"
#include "core/system/thread_pool.hpp"
#include "routes/cpu/cpu_tile.hpp"
#include "routes/cpu/host_route.hpp"
#include "routes/cpu/host_scratch.hpp"
#include "routes/sizes.hpp"

namespace crossfft::routes {
namespace {

/// A batch that no cache holds is copied through each core's own, in order, which memory does
/// faster than an engine's strided reads and writes.
bool is_streamed(const Problem& problem) {
  return !problem.in_place && problem.item_bytes() <= sizes::cpu_streamed_item_bytes &&
         problem.out.bytes() >= sizes::cpu_streaming_bytes;
}

Index tile_items(const Problem& problem, DirectSides direct, int threads) {
  const bool one_pass = direct.in && direct.out && problem.scale == 1;
  if (one_pass && threads == 1) return problem.batch();
  // Several tiles to a thread where there is enough, so that one slow core holds nobody up.
  const Index share = core::ceil_div(problem.batch(), threads) * problem.item_bytes();
  const Index bytes =
      std::min({sizes::cpu_tile_bytes, share,
                threads > 1 ? std::max(share / 4, sizes::cpu_least_tile_bytes) : share});
  return items_per_tile(problem, bytes, direct.in && direct.out ? 0 : sizes::cpu_run_bytes);
}

/// For an engine that does everything itself.
class WholeRoute final : public HostRoute {
 public:
  WholeRoute(const Cpu& cpu, const Problem& problem, core::StepPtr step)
      : HostRoute(cpu, problem.out),
        step_(std::move(step)),
        fits_stack_(step_->scratch_bytes() <= sizes::cpu_stack_bytes),
        tables_bytes_(cpu.engine_for(problem).memory_estimate(problem)) {
    if (!fits_stack_) scratch_.reserve(step_->scratch_bytes(), "this transform");
  }

  void run(Data in, Data out) const override {
    if (!fits_stack_) return run_with_lease(in, out);
    alignas(core::line_bytes) std::array<std::byte, sizes::cpu_stack_bytes> scratch;
    step_->enqueue(in, out, scratch.data(), nullptr);
  }

  Index held_bytes() const override { return tables_bytes_ + scratch_.bytes(); }

 private:
  [[gnu::noinline]] void run_with_lease(Data in, Data out) const {
    step_->enqueue(in, out, scratch_.lease().get(), nullptr);
  }

  core::StepPtr step_;
  bool fits_stack_;
  Index tables_bytes_;
  HostScratch scratch_;
};

class TiledRoute final : public HostRoute {
 public:
  TiledRoute(const Cpu& cpu, const Problem& problem, DirectSides direct, bool streaming)
      : HostRoute(cpu, problem.out),
        tiling_(problem, tile_items(problem, direct, cpu.threads)),
        workers_(static_cast<int>(std::min<Index>(tiling_.count(), cpu.threads))) {
    if (!tiling_.keeps_alignment(alignment())) direct = {};

    // Memory that is promised but missing gets the process killed, so arithmetic comes first.
    const Problem& largest = tiling_.shapes().front();
    const Index copies = (direct.in ? 0 : 1) + (direct.out ? 0 : 1);
    const core::CpuEngine& engine = cpu.engine_for(problem);
    tables_bytes_ = engine.memory_estimate(problem);
    core::require_host_memory(
        tables_bytes_ + workers_ * copies * largest.batch() * largest.item_bytes(),
        "this transform", engine.memory_margin(problem, workers_));

    for (const Problem& shape : tiling_.shapes()) {
      tiles_.emplace_back(cpu, shape, direct, streaming, cpu.threads / workers_);
      worker_bytes_ = std::max(worker_bytes_, tiles_.back().scratch_bytes());
    }
    worker_bytes_ = core::worker_pitch(worker_bytes_, workers_);
    scratch_.reserve(workers_ * worker_bytes_, "this transform");
  }

  void run(Data in, Data out) const override {
    if (tiling_.count() == 1 && worker_bytes_ == 0) return tiles_.front().run(in, out, nullptr);
    run_tiles(in, out);
  }

  Index held_bytes() const override { return tables_bytes_ + scratch_.bytes(); }

 private:
  [[gnu::noinline]] void run_tiles(Data in, Data out) const {
    const HostScratch::Lease scratch = scratch_.lease();
    if (tiling_.count() == 1) return tiles_.front().run(in, out, scratch.get());
    core::share_out(tiling_.count(), workers_, [&](Index index, Index worker) {
      const core::Tiling::Tile tile = tiling_[index];
      tiles_[tile.shape].run(in + tile.in_offset, out + tile.out_offset,
                             scratch.get() + worker * worker_bytes_);
    });
  }

  core::Tiling tiling_;
  int workers_;
  std::vector<CpuTile> tiles_;
  Index tables_bytes_ = 0;
  Index worker_bytes_ = 0;
  HostScratch scratch_;
};

/// Sets all the input aside first, for in-place layouts in which results land on unread input.
class SetAsideRoute final : public HostRoute {
 public:
  SetAsideRoute(const Cpu& cpu, const Layout& in, const Problem& rest, Site out)
      : HostRoute(cpu, rest.out), threads_(cpu.threads), copy_(in, rest.in) {
    scratch_.reserve(rest.in.storage_bytes(), "this in-place layout");
    rest_ = make_cpu_route(cpu, rest, {{}, out});
  }

  void run(Data in, Data out) const override {
    const HostScratch::Lease scratch = scratch_.lease();
    copy_.run(in, {scratch.get()}, threads_);
    rest_->run({scratch.get()}, out);
  }

  Index held_bytes() const override { return scratch_.bytes() + rest_->held_bytes(); }

 private:
  int threads_;
  core::HostRemap copy_;
  HostScratch scratch_;
  std::unique_ptr<Route> rest_;
};

/// Rows, then columns a cache-sized tile at a time.
class TwoPassRoute final : public HostRoute {
 public:
  TwoPassRoute(Cpu cpu, const Problem& problem, Sites sites)
      : HostRoute(cpu, problem.out),
        items_(problem, 1),
        workers_(problem.batch() >= Index{4} * cpu.threads
                     ? cpu.threads
                     : static_cast<int>(std::gcd(problem.batch(), cpu.threads))),
        meets_in_input_(problem.type == core::Type::c2r) {
    sites = sites.aligned_if(items_.keeps_alignment(alignment()));
    const Problem& item = items_.shapes().front();
    const auto in_place = split_axes_in_place(item, item.rank() - 1);
    const auto [first, second] = in_place ? *in_place : split_axes(item, item.rank() - 1);
    const Site between = in_place ? (meets_in_input_ ? sites.in : sites.out) : Site{};
    if (!in_place) scratch_.reserve(workers_ * first.out.storage_bytes(), "this transform");
    cpu.threads /= workers_;
    first_ = make_cpu_route(cpu, first, {sites.in, between});
    second_ = make_cpu_route(cpu, second, {between, sites.out});
  }

  void run(Data in, Data out) const override {
    const HostScratch::Lease scratch = scratch_.lease();
    core::share_out(items_.count(), workers_, [&](Index index, Index worker) {
      const core::Tiling::Tile tile = items_[index];
      const Data source = in + tile.in_offset;
      const Data target = out + tile.out_offset;
      const Data between = scratch ? Data{scratch.get() + scratch_.bytes() / workers_ * worker}
                                   : (meets_in_input_ ? source : target);
      first_->run(source, between);
      second_->run(between, target);
    });
  }

  Index held_bytes() const override {
    return scratch_.bytes() + workers_ * (first_->held_bytes() + second_->held_bytes());
  }

 private:
  core::Tiling items_;
  int workers_;
  bool meets_in_input_;
  HostScratch scratch_;
  std::unique_ptr<Route> first_, second_;
};

}  // namespace

void require_room_for_one(const Problem& problem) {
  const bool reads_less =
      problem.in_place || !problem.in_is_native() || problem.in.span() < problem.in.count();
  core::require_host_capacity(problem.item_bytes() * (reads_less ? 1 : 2), "one such transform");
}

core::StepPtr whole_step(const Cpu& cpu, const Problem& problem) {
  require_room_for_one(problem);
  return cpu.engine_for(problem).plan_whole(problem, cpu.threads);
}

std::unique_ptr<Route> make_cpu_route(const Cpu& cpu, const Problem& problem, Sites sites) {
  if (transforms_interfere(problem)) {
    return std::make_unique<SetAsideRoute>(cpu, problem.in, set_input_aside(problem), sites.out);
  }
  if (core::StepPtr step = whole_step(cpu, problem)) {
    return std::make_unique<WholeRoute>(cpu, problem, std::move(step));
  }
  if (problem.rank() > 1 && cpu.engine_for(problem).prefers_two_passes(problem, cpu.effort)) {
    return std::make_unique<TwoPassRoute>(cpu, problem, sites);
  }
  const bool streaming = is_streamed(problem);
  return std::make_unique<TiledRoute>(
      cpu, problem, streaming ? DirectSides{} : CpuTile::direct_sides(problem, sites), streaming);
}

}  // namespace crossfft::routes
