// The backends that this process uses.
#pragma once

#include "core/device.hpp"

namespace crossfft::dispatch {

core::CpuEngine& host_backend();
core::Platform& platform();

/// For tests, before the first plan.
void use_backends(core::CpuEngine& host, core::Platform& gpus);

/// Why there is no GPU of that number; empty if there is.
std::string why_no_device(core::Index index);

/// Throws no_device, saying what wanted it.
core::Device& require_device(core::Index index, std::string_view wanted_by);

}  // namespace crossfft::dispatch
