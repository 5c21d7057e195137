#include "routes/steps/steps.hpp"

#include <algorithm>

#include "core/kernels/remap.hpp"

namespace crossfft::routes {
namespace {

class KernelStep final : public core::Step {
 public:
  KernelStep(core::Device& device, const core::Kernel& kernel) : device_(device), kernel_(kernel) {}

  Index scratch_bytes() const override { return 0; }
  void enqueue(Data in, Data out, std::byte* /*scratch*/, core::QueueId queue) const override {
    device_.launch(kernel_, in, out, queue);
  }

 private:
  core::Device& device_;
  core::Kernel kernel_;
};

class Loop final : public core::Step {
 public:
  Loop(core::Tiling tiling, std::vector<StepPtr> steps)
      : tiling_(std::move(tiling)), steps_(std::move(steps)) {}

  Index scratch_bytes() const override {
    return std::max(steps_.front()->scratch_bytes(), steps_.back()->scratch_bytes());
  }

  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId queue) const override {
    for (Index index = 0; index < tiling_.count(); ++index) {
      const core::Tiling::Tile tile = tiling_[index];
      steps_[tile.shape]->enqueue(in + tile.in_offset, out + tile.out_offset, scratch, queue);
    }
  }

 private:
  core::Tiling tiling_;
  std::vector<StepPtr> steps_;
};

}  // namespace

StepPtr kernel_step(core::Device& device, const core::Kernel& kernel) {
  return std::make_unique<KernelStep>(device, kernel);
}

StepPtr remap_step(core::Device& device, const Layout& from, const Layout& to, double scale) {
  return kernel_step(device, make_remap(from, to, scale));
}

StepPtr loop_step(core::Tiling tiling, const std::function<StepPtr(const Problem&)>& make) {
  std::vector<StepPtr> steps;
  for (const Problem& shape : tiling.shapes()) steps.push_back(make(shape));
  if (tiling.count() == 1) return std::move(steps.front());
  return std::make_unique<Loop>(std::move(tiling), std::move(steps));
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

void Chain::enqueue(Data in, Data out, std::byte* scratch, core::QueueId queue) const {
  for (const Link& link : links_) {
    link.step->enqueue(data_at(link.from, in, out, scratch) + link.from_offset,
                       data_at(link.to, in, out, scratch) + link.to_offset,
                       scratch + temporary_bytes_, queue);
  }
}

}  // namespace crossfft::routes
