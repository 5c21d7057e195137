// Builds any problem from what a Device can do.
#pragma once

#include "routes/steps/steps.hpp"

namespace crossfft::routes {

/// Where a step's temporary arrays lie.
constexpr Site scratch_site{Memory::device, true};

/// A step on device or pinned memory. It works on at most `tile_limit` bytes of the batch at once,
/// or one transform, which bounds its scratch memory.
StepPtr compose(core::Device& device, const Problem& problem, Sites sites, Index tile_limit);

// Its parts, in fourier.cpp and trigonometric.cpp.

/// How much of the batch to give to one step.
Index fourier_tile_bytes(const core::GpuLibrary& library, const Problem& problem, Sites sites);

/// A complex or real transform of as many axes as the library takes.
StepPtr fourier_step(core::Device& device, const Problem& problem, Sites sites);

/// A DCT or DST along one axis: fold, a Fourier transform, unfold.
StepPtr trigonometric_step(core::Device& device, const Problem& problem);

}  // namespace crossfft::routes
