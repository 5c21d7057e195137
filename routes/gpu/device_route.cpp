#include "routes/gpu/device_route.hpp"

#include "core/system/failure.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::routes {

DeviceRoute::DeviceRoute(Gpu gpu, const Computation& work, Sites sites)
    : gpu_(std::move(gpu)),
      sites_(sites),
      in_bytes_(work.in.span_bytes()),
      out_bytes_(work.out.span_bytes()),
      alignment_(work.transforms.complex_bytes()) {}

DeviceRoute::Array DeviceRoute::check(Data data, Memory claimed, Index bytes,
                                      const char* side) const {
  return {data,
          {check_memory(device(), data.re, bytes, claimed, side),
           data.im == nullptr ? nullptr : check_memory(device(), data.im, bytes, claimed, side)}};
}

void DeviceRoute::run(Data in, Data out) const {
  const core::DeviceScope scope(device());
  const Array source = check(in, sites_.in.memory, in_bytes_, "input");
  run_checked(source, check(out, sites_.out.memory, out_bytes_, "output"));
}

void DeviceRoute::enqueue(Data in, Data out, core::QueueId queue) const {
  const core::DeviceScope scope(device());
  const Array source = check(in, sites_.in.memory, in_bytes_, "input");
  const Array target = check(out, sites_.out.memory, out_bytes_, "output");
  enqueue_checked(source, target, queue, device().capture_id(queue));
}

void DeviceRoute::enqueue_checked(Array in, Array out, core::QueueId queue,
                                  std::uint64_t capture) const {
  if (capture != 0) {
    core::fail(Errc::unsupported,
               "this route needs the CPU to move its data, which a graph cannot capture; use "
               "pinned or device memory with Policy::gpu()");
  }
  device().synchronize(queue);
  run_checked(in, out);
}

void DeviceRoute::fit(const Problem& transforms, Index tile_limit,
                      const std::function<Needs(Index)>& build) {
  const Index item = transforms.item_bytes();
  // A library may take long to refuse an absurd size.
  if (item > core::GiB && item > device().free_memory() + gpu_.arena->size() &&
      !sites_.any(Memory::device)) {
    core::fail(Errc::out_of_memory, "one transform takes ", core::bytes_text(item),
               ", more than is free on the GPU");
  }
  for (;; tile_limit = std::min(tile_limit, item * transforms.batch()) / 4) {
    try {
      const Needs needs = build(tile_limit);
      const Index bytes = needs.scratch_bytes + needs.own_bytes;
      if (gpu_.memory_limit > 0 && bytes > gpu_.memory_limit) {
        core::fail(Errc::out_of_memory, "the transform needs ", bytes + gpu_.sums_bytes,
                   " bytes on the GPU, but device_memory_limit is ",
                   gpu_.memory_limit + gpu_.sums_bytes);
      }
      gpu_.arena->reserve(device(), needs.scratch_bytes);
      reserved_ = needs.scratch_bytes;
      own_bytes_ = needs.own_bytes;
      return;
    } catch (const Error& error) {
      // Multi-dimensional transforms have tiles of their own, so even one can shrink somewhat.
      if (error.code() != Errc::out_of_memory || tile_limit < std::max(item / 16, core::KiB)) throw;
    }
  }
}

}  // namespace crossfft::routes
