#include "core/system/failure.hpp"
#include "routes/gpu/gpu.hpp"

namespace crossfft::routes {

void refuse_memory(const char* side, Memory claimed, Memory found) {
  core::refuse(side, " is given as ", to_string(claimed), " memory, but lies in ",
               found == Memory::host ? "pageable " : "", to_string(found),
               " memory; pass it as on_", to_string(found), "(pointer, count)");
}

std::byte* check_memory(core::Device& device, const std::byte* address, Index bytes, Memory claimed,
                        const char* side) {
  const core::Location found = device.locate(address);
  if (claimed == Memory::host ? !found.host_readable : found.memory != claimed) {
    refuse_memory(side, claimed, found.memory);
  }
  if (found.device != core::Location::any_device && found.device != device.index()) {
    core::refuse(side, " lies on GPU ", found.device, ", but the plan runs on GPU ", device.index(),
                 "; use Policy::gpu(", found.device, ")");
  }
  // Only part of an array may have been pinned.
  if (claimed == Memory::pinned && device.locate(address + bytes - 1).memory != claimed) {
    core::refuse(side, " is given as pinned memory, but its end is not pinned");
  }
  return found.device_address;
}

}  // namespace crossfft::routes
