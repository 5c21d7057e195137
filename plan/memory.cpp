// Views, buffers and copies between them.
#include <crossfft/buffer.hpp>
#include <crossfft/pinned.hpp>
#include <cstring>

#include "core/problem/records.hpp"
#include "core/problem/validate.hpp"
#include "core/system/host.hpp"
#include "dispatch/backends.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft {
namespace {

using core::Index;
using core::refuse;
using detail::RawView;

std::byte* bytes_at(const RawView& view) {
  return static_cast<std::byte*>(const_cast<void*>(view.data));
}

/// The GPU that holds the device's side, or else the one whose queue it is.
std::optional<int> device_for(const RawView& from, const RawView& to, core::QueueId queue) {
  for (const RawView* side : {&to, &from}) {
    if (side->memory != Memory::device) continue;
    if (const auto holder = dispatch::platform().holder_of(bytes_at(*side))) return holder;
  }
  return dispatch::platform().owner_of(queue);
}

/// Memory that one GPU pins serves them all, so the default need not start GPU 0.
core::Device& pinning_device(Index named) {
  return dispatch::require_device(
      named != 0 ? named : dispatch::platform().owner_of(nullptr).value_or(0),
      "pinning needs a GPU");
}

void check_side(core::Device& device, const RawView& view, const char* side) {
  const core::Location found = device.locate(bytes_at(view));
  if (view.memory == Memory::device ? found.memory != Memory::device : !found.host_readable) {
    routes::refuse_memory(side, view.memory, found.memory);
  }
}

void copy_view(const RawView& from, const RawView& to, std::size_t element_bytes,
               const Stream* stream, std::optional<Index> index) {
  if (to.count < from.count) {
    refuse("the destination holds ", to.count, " elements, but the source has ", from.count);
  }
  if (from.count == 0) return;
  if (from.data == nullptr || to.data == nullptr) {
    refuse(from.data == nullptr ? "the source" : "the destination", " is a null pointer");
  }
  const Index bytes = core::checked_count({Count(from.count)}, "the source's count") *
                      static_cast<Index>(element_bytes);

  const bool is_through = index.has_value();
  const bool on_host = from.memory != Memory::device && to.memory != Memory::device;
  const auto queue = static_cast<core::QueueId>(stream != nullptr ? stream->handle : nullptr);
  if (!index && (!on_host || stream != nullptr)) index = device_for(from, to, queue);
  if (on_host && !index) {
    std::memmove(bytes_at(to), from.data, bytes);
    return;
  }
  core::Device& device =
      dispatch::require_device(index.value_or(0), "copying device memory needs a GPU");
  const core::DeviceScope scope(device);
  check_side(device, from, "the source");
  check_side(device, to, "the destination");
  if (from.data == to.data) return;
  const std::less<> before;
  if (before(bytes_at(from), bytes_at(to) + bytes) &&
      before(bytes_at(to), bytes_at(from) + bytes)) {
    refuse("source and destination overlap, which a copy by the GPU does not allow");
  }
  const core::Copy whole{bytes_at(to), bytes_at(from), bytes};
  if (stream != nullptr) return device.copy(whole, queue);
  const core::Queue own = is_through ? make_queue(device, true) : nullptr;
  run_and_wait(device, own.get(), [&] { device.copy(whole, own.get()); });
}

}  // namespace

const char* to_string(Memory memory) {
  if (memory == Memory::host) return "host";
  return memory == Memory::pinned ? "pinned" : "device";
}

std::size_t detail::checked_count(std::int64_t count) { return core::not_negative(count, "count"); }

void detail::check_subview(std::int64_t offset, std::int64_t count, std::size_t size) {
  const auto held = static_cast<Index>(size);
  if (offset >= 0 && count >= 0 && offset <= held && count <= held - offset) return;
  refuse("a subview of ", count, " elements at offset ", offset, " does not fit a view of ", size);
}

void detail::refuse_host_access() {
  refuse(
      "the data is in device memory, which the CPU cannot reach; copy it to the host, or use a "
      "Plan");
}

std::shared_ptr<void> detail::allocate(std::int64_t count, std::size_t element_bytes, Memory memory,
                                       std::int64_t device) {
  core::enumerator(code(memory), Memory::device, "memory");
  core::not_negative(device, "device");
  constexpr Index most_bytes = Index{1} << 60;
  if (core::not_negative(count, "count") > most_bytes / static_cast<Index>(element_bytes)) {
    refuse("count is ", count, ", which overflows with elements of ", element_bytes, " bytes");
  }
  const Index bytes = count * static_cast<Index>(element_bytes);
  if (memory != Memory::device) core::require_host_capacity(bytes, "the buffer");
  if (memory == Memory::host ||
      (memory == Memory::pinned && dispatch::platform().device_count() == 0)) {
    return core::allocate_host(bytes);
  }
  core::Device& owner = memory == Memory::pinned
                            ? pinning_device(device)
                            : dispatch::require_device(device, "a device buffer needs a GPU");
  const core::DeviceScope scope(owner);
  return core::allocate(owner, std::max<Index>(bytes, 1), memory);
}

std::shared_ptr<void> detail::pin(const RawView& view, std::size_t element_bytes) {
  return pin(view, element_bytes, 0);
}

std::shared_ptr<void> detail::pin(const RawView& view, std::size_t element_bytes,
                                  std::int64_t named_device) {
  core::not_negative(named_device, "device");
  if (view.memory == Memory::device) {
    refuse("only host memory can be pinned, but the view is of device memory");
  }
  if (view.count > 0 && view.data == nullptr) refuse("the array to pin is a null pointer");
  const Index bytes = core::checked_count({Count(view.count)}, "the array's count") *
                      static_cast<Index>(element_bytes);
  std::byte* const first = bytes_at(view);
  const auto leave_as_it_is = [](void*) {};
  if (bytes == 0) return nullptr;
  if (dispatch::platform().device_count() == 0) return {first, leave_as_it_is};
  core::Device& device = pinning_device(named_device);
  const core::DeviceScope scope(device);
  check_side(device, view, "the array");
  if (device.pin(first, bytes)) {
    return {first, [&device](std::byte* address) { device.unpin(address); }};
  }
  const bool was_pinned = device.locate(first).memory == Memory::pinned &&
                          device.locate(first + bytes - 1).memory == Memory::pinned;
  return was_pinned ? std::shared_ptr<void>(first, leave_as_it_is) : nullptr;
}

void detail::copy(const RawView& from, const RawView& to, std::size_t element_bytes,
                  const Stream* stream) {
  copy_view(from, to, element_bytes, stream, std::nullopt);
}

void detail::copy_through(std::int64_t device, const RawView& from, const RawView& to,
                          std::size_t element_bytes) {
  copy_view(from, to, element_bytes, nullptr, device);
}

void detail::check_memory(std::int64_t device, const RawView& view, std::size_t element_bytes,
                          const char* name) {
  core::Device& gpu = dispatch::require_device(device, "checking an address needs a GPU");
  const core::DeviceScope scope(gpu);
  routes::check_memory(gpu, bytes_at(view), Count(view.count * element_bytes), view.memory, name);
}

}  // namespace crossfft
