// Which cores a thread may run on.
#pragma once

#include <bitset>

namespace crossfft::core {

/// As many as Linux can be configured for. It refuses a mask that is too short for its CPUs.
using Cores = std::bitset<8192>;

/// The cores that the program was given: the main thread's, the caller's, and those among which
/// OpenMP has bound the program's threads.
Cores process_cores();

/// Moves the calling thread, if the system lets it.
void run_on(const Cores& cores);

}  // namespace crossfft::core
