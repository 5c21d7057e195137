#pragma once

#include "routes/route.hpp"

namespace crossfft::routes {

[[noreturn]] void refuse_memory(const char* side, Memory claimed, Memory found);

/// Refuses `bytes` at `address` unless they lie in the memory that their view claims. Returns the
/// address as the device sees it.
std::byte* check_memory(core::Device& device, const std::byte* address, Index bytes, Memory claimed,
                        const char* side);

}  // namespace crossfft::routes
