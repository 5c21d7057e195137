#pragma once

#include "core/operation.hpp"
#include "routes/cpu/cpu.hpp"

namespace crossfft::routes {

/// Whether `halved_step` takes a problem that is packed and out of place, and gains by it.
bool suits_halving(const Problem& problem);

/// Real rows on the CPU as complex ones of half the length, one at a time.
core::StepPtr halved_step(const Cpu& cpu, const Problem& problem);

}  // namespace crossfft::routes
