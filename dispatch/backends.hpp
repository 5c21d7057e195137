// The registry of backends. Nothing else in the library names one.
#pragma once

#include "core/cpu_engine.hpp"
#include "core/device.hpp"

namespace crossfft::dispatch {

struct Backends {
  std::vector<core::CpuEngine*> engines;
  core::Platform* gpus;
};

/// Tests change it while no plan is being made.
Backends& backends();

/// The first engine. It takes every problem that another declines, and a profile times it.
inline core::CpuEngine& general_engine() { return *backends().engines.front(); }
/// The general one for no name.
core::CpuEngine& engine_named(std::string_view name);

inline core::Platform& platform() { return *backends().gpus; }
inline core::GpuLibrary::Figures gpu_figures() { return platform().library().figures(); }

/// Why there is no GPU of that number; empty if there is.
std::string why_no_device(core::Index index);

/// Throws no_device, after a `wish` such as "a device buffer needs a GPU".
core::Device& require_device(core::Index index, std::string_view wish);

}  // namespace crossfft::dispatch
