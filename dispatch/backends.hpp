// The registry of backends. Apart from environment.hpp, nothing else in the library names one.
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

/// The first engine. It plans whole problems, and takes every one that another declines.
inline core::CpuEngine& general_engine() { return *backends().engines.front(); }
/// The general one for no name.
core::CpuEngine& engine_named(std::string_view name);
/// Those that take the problem, among all or of that name; or else the general one.
std::vector<core::CpuEngine*> engines_for(const core::Problem& problem, std::string_view name);
/// The name of an `Engine`, or for `automatic` the one in CROSSFFT_ENGINE, which may be none.
std::string_view wanted_engine(std::int64_t code);
/// The one that the first format of profiles timed, and does not name.
extern const std::string_view engine_of_first_profiles;

inline core::Platform& platform() { return *backends().gpus; }
inline core::GpuLibrary::Figures gpu_figures() { return platform().library().figures(); }

/// Why there is no GPU of that number; empty if there is.
std::string why_no_device(core::Index index);

/// Throws no_device, after a `wish` such as "a device buffer needs a GPU".
core::Device& require_device(core::Index index, std::string_view wish);

}  // namespace crossfft::dispatch
