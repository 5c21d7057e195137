#pragma once

#include <functional>

#include "core/problem/tiling.hpp"
#include "routes/cpu/host_scratch.hpp"
#include "routes/gpu/device_route.hpp"

namespace crossfft::routes {

/// Routes in a row over each tile of a batch, with temporary arrays in pageable memory.
class Passes final : public DeviceRoute {
 public:
  /// The tiles must have one shape.
  Passes(const Gpu& gpu, const Problem& problem, Sites sites, core::Tiling tiling);

  const Problem& tile() const { return tiling_.shapes().front(); }
  Site site_of(Place place) const;

  Place temporary(const Layout& layout);
  void add(std::unique_ptr<Route> route, Place from, Place to);
  /// Work for the CPU, to or from a temporary array.
  void add(std::function<void(Data, Data)> work, Place from, Place to);
  /// After the last pass is added.
  void reserve_temporaries();

  Index held_bytes() const override;

 private:
  struct Pass {
    std::unique_ptr<Route> route;
    std::function<void(Data, Data)> work;
    Place from, to;
  };

  template <class Visit>
  void for_each_pass(Data in, Data out, std::byte* temporaries, Visit visit) const;
  void run_checked(Array in, Array out) const override;
  void enqueue_checked(Array in, Array out, core::QueueId queue,
                       std::uint64_t capture) const override;

  core::Tiling tiling_;
  Sites tile_sites_;
  std::vector<Pass> passes_;
  Index temporary_bytes_ = 0;
  HostScratch scratch_;
};

}  // namespace crossfft::routes
