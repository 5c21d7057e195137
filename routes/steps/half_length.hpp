#pragma once

#include "core/operation.hpp"
#include "routes/cpu/cpu.hpp"

namespace crossfft::routes {

/// Whether `half_length_step` takes a problem that is packed and out of place, and gains by it.
bool suits_half_length(const Cpu& cpu, const Problem& problem);

/// Real rows on the CPU as complex ones of half the length, one at a time.
core::StepPtr half_length_step(const Cpu& cpu, const Problem& problem);

}  // namespace crossfft::routes
