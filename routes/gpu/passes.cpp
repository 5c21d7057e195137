#include "routes/gpu/passes.hpp"

namespace crossfft::routes {

Passes::Passes(const Gpu& gpu, const Problem& problem, Sites sites, core::Tiling tiling)
    : DeviceRoute(gpu, problem, sites),
      tiling_(std::move(tiling)),
      tile_sites_(sites.aligned_if(tiling_.keeps_alignment(problem.complex_bytes()))) {}

Site Passes::site_of(Place place) const {
  if (place == Place::input) return tile_sites_.in;
  return place == Place::output ? tile_sites_.out : Site{};
}

Place Passes::temporary(const Layout& layout) {
  return Place{std::exchange(temporary_bytes_, temporary_bytes_ + layout.storage_bytes())};
}

void Passes::add(std::unique_ptr<Route> route, Place from, Place to) {
  passes_.push_back({std::move(route), {}, from, to});
}

void Passes::add(std::function<void(Data, Data)> work, Place from, Place to) {
  passes_.push_back({nullptr, std::move(work), from, to});
}

void Passes::reserve_temporaries() {
  scratch_.reserve(temporary_bytes_, "a transform that is larger than the GPU's memory");
}

Index Passes::held_bytes() const { return scratch_.bytes() + gpu().arena->size(); }

template <class Visit>
void Passes::for_each_pass(Data in, Data out, std::byte* temporaries, Visit visit) const {
  for (Index index = 0; index < tiling_.count(); ++index) {
    const core::Tiling::Tile offsets = tiling_[index];
    const auto at = [&](Place place) {
      return data_at(place, in + offsets.in_offset, out + offsets.out_offset, temporaries);
    };
    for (const Pass& pass : passes_) visit(pass, at(pass.from), at(pass.to));
  }
}

void Passes::run_checked(Array in, Array out) const {
  const HostScratch::Lease temporaries = scratch_.lease();
  for_each_pass(in.host, out.host, temporaries.get(), [](const Pass& pass, Data from, Data to) {
    pass.route ? pass.route->run(from, to) : pass.work(from, to);
  });
}

void Passes::enqueue_checked(Array in, Array out, core::QueueId queue,
                             std::uint64_t capture) const {
  if (temporary_bytes_ > 0 || tile_sites_.any(Memory::host)) {
    return DeviceRoute::enqueue_checked(in, out, queue, capture);
  }
  const auto enqueue = [&](const Pass& pass, Data from, Data to) {
    pass.route->enqueue(from, to, queue);
  };
  run_or_drain(
      device(), {queue}, [&] { for_each_pass(in.host, out.host, nullptr, enqueue); }, capture != 0);
}

}  // namespace crossfft::routes
