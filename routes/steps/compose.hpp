// Builds any problem from what a Device can do.
#pragma once

#include "routes/steps/steps.hpp"

namespace crossfft::routes {

/// Where a step's temporary arrays lie.
constexpr Site scratch_site{Memory::device, true};

/// A step on device or pinned memory. It works on at most `tile_limit` bytes of the batch at once,
/// or one transform, which bounds its scratch memory.
StepPtr compose(core::Device& device, const Problem& problem, Sites sites, Index tile_limit);

}  // namespace crossfft::routes
