// The small steps from which work on a device is built.
#pragma once

#include <functional>
#include <vector>

#include "core/operation.hpp"
#include "routes/route.hpp"

namespace crossfft::routes {

using core::StepPtr;

/// The step that calls `work(in, out, scratch, queue)`.
template <class Work>
StepPtr step_of(Work work, Index scratch_bytes = 0) {
  struct Call final : core::Step {
    Call(Work given, Index bytes) : call(std::move(given)), needed(bytes) {}
    Index scratch_bytes() const override { return needed; }
    void enqueue(Data in, Data out, std::byte* scratch, core::QueueId queue) const override {
      call(in, out, scratch, queue);
    }
    Work call;
    Index needed;
  };
  return std::make_shared<Call>(std::move(work), scratch_bytes);
}

StepPtr kernel_step(core::Device& device, const core::Kernel& kernel);
StepPtr remap_step(core::Device& device, const Layout& from, const Layout& to, double scale = 1);

/// Runs the step that `make` gives for each shape of tile over all the tiles.
StepPtr loop_step(const core::Tiling& tiling, const std::function<StepPtr(const Problem&)>& make);

/// Steps in a row, with temporary arrays between them.
class Chain final : public core::Step {
 public:
  Place temporary(Index bytes);
  /// The step reads and writes from those offsets, in bytes, into the places.
  void add(StepPtr step, Place from, Place to, Index from_offset = 0, Index to_offset = 0);
  /// The step reads those two places as the planes of a split array.
  void add(StepPtr step, std::pair<Place, Place> from, Place to);

  Index scratch_bytes() const override { return temporary_bytes_ + inner_bytes_; }
  void enqueue(Data in, Data out, std::byte* scratch, core::QueueId queue) const override;

 private:
  struct Link {
    StepPtr step;
    Place from, to;
    Index from_offset, to_offset;
    std::optional<Place> second_plane{};
  };

  std::vector<Link> links_;
  Index temporary_bytes_ = 0;
  Index inner_bytes_ = 0;
};

/// A step's array: one of a chain's places, and how the elements lie in it.
struct Placed {
  Place place;
  Layout layout;
};

}  // namespace crossfft::routes
