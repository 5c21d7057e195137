#include "core/companion.hpp"

#include <map>

#include "core/kernels/remap.hpp"
#include "core/system/thread_pool.hpp"
#include "dispatch/backends.hpp"

namespace crossfft::companion {
namespace {

/// Its source and destination. Rows may be an odd count of reals apart, so that complex elements
/// cannot measure the strides; each is then copied as its two parts.
std::pair<core::Layout, core::Layout> layouts_of(const Copier::Shape& shape) {
  core::Layout from{shape.element,
                    {shape.extents.begin(), shape.extents.end()},
                    {shape.from_strides.begin(), shape.from_strides.end()}};
  core::Layout to{from.element, from.extents, {shape.to_strides.begin(), shape.to_strides.end()}};
  const auto is_odd = [&](Index stride) { return stride % core::bytes_of(shape.element) != 0; };
  const bool by_parts =
      std::ranges::any_of(from.strides, is_odd) || std::ranges::any_of(to.strides, is_odd);
  for (core::Layout* side : {&from, &to}) {
    if (by_parts) {
      side->element.parts = core::Parts::real;
      side->extents.push_back(2);
      side->strides.push_back(core::bytes_of(side->element));
    }
    for (Index& stride : side->strides) stride /= core::bytes_of(side->element);
  }
  return {from, to};
}

/// The copy as rows of bytes, if they are long enough for the GPU's copy engines. Those fill a link
/// to the host or to another GPU, and leave the processors to the transforms.
std::optional<core::Copy> as_rows(const core::Remap& remap) {
  constexpr Index least_row_bytes = 2 * core::KiB;
  const Index size = core::bytes_of(remap.to);
  const core::Remap::Axis& columns = remap.axes[0];
  const core::Remap::Axis& rows = remap.axes[1];
  const core::Copy copy{nullptr,
                        nullptr,
                        columns.extent * size,
                        rows.extent,
                        rows.to_stride * size,
                        rows.from_stride * size};
  if (remap.rank > 2 || columns.from_stride != 1 || columns.to_stride != 1 ||
      copy.row_bytes < least_row_bytes ||
      std::max(copy.to_pitch, copy.from_pitch) > core::Copy::max_pitch) {
    return {};
  }
  return copy;
}

class RemapCopier final : public Copier {
 public:
  RemapCopier(core::Device* device, int threads) : device_(device), threads_(threads) {}

  std::size_t prepare(const Shape& shape) override {
    const auto [known, is_new] =
        numbers_.try_emplace({shape.element.parts, shape.extents, shape.from_strides,
                              shape.to_strides, shape.from, shape.to, shape.streaming},
                             remaps_.size());
    if (is_new) {
      const auto [from, to] = layouts_of(shape);
      remaps_.push_back({shape, core::make_remap(from, to), {from, to, 1, shape.streaming}});
    }
    return known->second;
  }

  void run(std::span<const Job> jobs, core::QueueId queue) override {
    // The threads share out the tiles of all jobs at once, since one job may be too small for them.
    ends_.clear();
    Index tiles = 0;
    for (const Job& job : jobs) {
      const Prepared& remap = remaps_[job.shape];
      if (remap.shape.from == Memory::device || remap.shape.to == Memory::device) {
        enqueue(remap, job, queue);
      } else {
        tiles += remap.on_host.tiles();
      }
      ends_.push_back(tiles);
    }
    constexpr Index least_tiles = 4;  // repay waking a thread
    const auto threads = static_cast<int>(std::min<Index>(threads_, tiles / least_tiles));
    core::share_out(tiles, threads, [&](Index tile, Index /*worker*/) {
      const auto end = std::ranges::upper_bound(ends_, tile);
      const Job& job = jobs[end - ends_.begin()];
      const core::HostRemap& remap = remaps_[job.shape].on_host;
      remap.run_tile(tile - *end + remap.tiles(), at(job.from), at(job.to));
    });
  }

 private:
  struct Prepared {
    Shape shape;
    core::Remap kernel;
    core::HostRemap on_host;
  };
  using Four = std::array<Index, 4>;

  static core::Data at(Address address) { return {*address.array + address.offset}; }

  void enqueue(const Prepared& remap, const Job& job, core::QueueId queue) const {
    // Within one GPU the kernel is faster.
    const bool crosses_link = remap.shape.from != remap.shape.to ||
                              device_->locate(at(job.from).re).device != device_->index();
    if (auto rows = crosses_link ? as_rows(remap.kernel) : std::nullopt) {
      rows->from = at(job.from).re;
      rows->to = at(job.to).re;
      return device_->copy(*rows, queue);
    }
    device_->launch(remap.kernel, for_kernel(job.from, remap.shape.from),
                    for_kernel(job.to, remap.shape.to), queue);
  }

  core::Data for_kernel(Address address, Memory memory) const {
    if (memory == Memory::device) return at(address);
    return {device_->locate(at(address).re).device_address};
  }

  core::Device* device_;
  int threads_;
  std::map<std::tuple<core::Parts, Four, Four, Four, Memory, Memory, bool>, std::size_t> numbers_;
  std::vector<Prepared> remaps_;
  std::vector<Index> ends_;
};

}  // namespace

core::Device& gpu(Index index) {
  return dispatch::require_device(index, "device data needs a GPU");
}

std::unique_ptr<Copier> make_copier(core::Device* device, int threads) {
  return std::make_unique<RemapCopier>(device, threads);
}

}  // namespace crossfft::companion
