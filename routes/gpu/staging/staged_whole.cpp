#include "core/system/thread_pool.hpp"
#include "routes/gpu/device_route.hpp"
#include "routes/gpu/packing.hpp"
#include "routes/gpu/staging/staging_pool.hpp"
#include "routes/sizes.hpp"

namespace crossfft::routes {
namespace {

constexpr Index least_slice_bytes = 16 * core::KiB;

class StagedWholeRoute final : public DeviceRoute {
 public:
  StagedWholeRoute(const Gpu& gpu, const Computation& work, Sites sites)
      : DeviceRoute(gpu, work, sites), in_(work.in, sites.in), out_(work.out, sites.out) {
    Computation inner = work.moved_to(in_.layout, out_.layout);
    inner.transforms.may_overwrite_input =
        in_.is_staged || (work.transforms.may_overwrite_input && !work.transforms.in_place);
    if (in_.is_staged && out_.is_staged &&
        in_.layout.storage_bytes() + out_.layout.storage_bytes() > sizes::staging_buffer_bytes) {
      buffers_ = 2;
    }
    if (in_.is_staged && buffers_ == 1) result_offset_ = in_.layout.storage_bytes();
    StagingPool::instance().reserve(device(), buffers_);
    mapped_ = make_direct_route(gpu, inner, {in_.site, out_.site});
  }

  Index held_bytes() const override { return mapped_->held_bytes(); }
  Index alignment() const override {
    return in_.is_staged && out_.is_staged ? 1 : DeviceRoute::alignment();
  }

 private:
  /// A side as the device sees it.
  struct PinnedSide {
    PinnedSide(const Layout& given, Site given_site)
        : is_staged(given_site.memory == Memory::host),
          site(is_staged ? Site{Memory::pinned} : given_site),
          layout(is_staged ? compacted(given) : given),
          packing(given) {}

    bool is_staged;
    Site site;
    Layout layout;
    Packing packing;
  };

  /// Copies a staged side between the caller's array and its pinned copy, on the route's threads.
  void copy(Packing::Way way, const PinnedSide& side, Data array, Data pinned) const {
    if (!side.is_staged) return;
    const Index count = side.packing.count();
    const Index bytes = side.packing.element_bytes();
    const Index slice = std::max(least_slice_bytes / bytes, core::ceil_div(count, gpu().threads));
    core::parallel_for(core::ceil_div(count, slice), gpu().threads, [&](Index index) {
      const Index first = index * slice;
      for (int plane = 0; plane < planes_of(side.layout.element); ++plane) {
        side.packing.copy(way, array.plane(plane), first, std::min(slice, count - first),
                          pinned.plane(plane) + first * bytes, false);
      }
    });
  }

  void run_checked(Array in, Array out) const override {
    // Before the lease, as on every route: the turn's holder may be waiting for the pool.
    const Arena::Turn turn = take_turn();
    const StagingPool::Lease lease(device(), buffers_);
    const Data source = in_.is_staged ? in_.layout.in_storage(lease[0]) : in.host;
    const Data result =
        out_.is_staged ? out_.layout.in_storage(lease[buffers_ - 1] + result_offset_) : out.host;
    copy(Packing::Way::pack, in_, in.host, source);
    mapped_->run(source, result);
    copy(Packing::Way::unpack, out_, out.host, result);
  }

  PinnedSide in_, out_;
  Index buffers_ = 1;
  Index result_offset_ = 0;
  std::unique_ptr<Route> mapped_;
};

}  // namespace

bool can_stage_whole(const Computation& work) {
  return std::max(work.in.bytes(), work.out.bytes()) <= sizes::staging_buffer_bytes;
}

std::unique_ptr<Route> make_staged_whole_route(const Gpu& gpu, const Computation& work,
                                               Sites sites) {
  return std::make_unique<StagedWholeRoute>(gpu, work, sites);
}

}  // namespace crossfft::routes
