#include "routes/steps/steps.hpp"

#include <algorithm>

#include "core/kernels/remap.hpp"

namespace crossfft::routes {

StepPtr kernel_step(core::Device& device, const core::Kernel& kernel) {
  return step_of([&device, kernel](Data in, Data out, std::byte*, core::QueueId queue) {
    device.launch(kernel, in, out, queue);
  });
}

StepPtr remap_step(core::Device& device, const Layout& from, const Layout& to, double scale) {
  return kernel_step(device, make_remap(from, to, scale));
}

StepPtr loop_step(const core::Tiling& tiling, const std::function<StepPtr(const Problem&)>& make) {
  std::vector<StepPtr> steps;
  for (const Problem& shape : tiling.shapes()) steps.push_back(make(shape));
  if (tiling.count() == 1) return std::move(steps.front());
  const auto loop = [tiling, steps](Data in, Data out, std::byte* scratch, core::QueueId queue) {
    for (Index index = 0; index < tiling.count(); ++index) {
      const core::Tiling::Tile tile = tiling[index];
      steps[tile.shape]->enqueue(in + tile.in_offset, out + tile.out_offset, scratch, queue);
    }
  };
  return step_of(loop, std::max(steps.front()->scratch_bytes(), steps.back()->scratch_bytes()));
}

Place Chain::temporary(Index bytes) {
  const Place place{temporary_bytes_};
  temporary_bytes_ += core::round_up(bytes, core::storage_alignment);
  return place;
}

void Chain::add(StepPtr step, Place from, Place to, Index from_offset, Index to_offset) {
  inner_bytes_ = std::max(inner_bytes_, step->scratch_bytes());
  links_.push_back({std::move(step), from, to, from_offset, to_offset});
}

void Chain::add(StepPtr step, std::pair<Place, Place> from, Place to) {
  add(std::move(step), from.first, to);
  links_.back().second_plane = from.second;
}

void Chain::enqueue(Data in, Data out, std::byte* scratch, core::QueueId queue) const {
  for (const Link& link : links_) {
    Data from = data_at(link.from, in, out, scratch);
    if (link.second_plane) from.im = data_at(*link.second_plane, in, out, scratch).re;
    link.step->enqueue(from + link.from_offset, data_at(link.to, in, out, scratch) + link.to_offset,
                       scratch + temporary_bytes_, queue);
  }
}

}  // namespace crossfft::routes
