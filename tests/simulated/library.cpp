// Turns the library's objects into a stand-in for libcrossfft whose GPUs are simulated. Preloaded,
// it lets the library's clients take their GPU paths on any machine.
#include "dispatch/backends.hpp"
#include "tests/simulated/device.hpp"

namespace {

[[gnu::constructor]] void simulate() {
  crossfft::dispatch::backends().gpus = &testing::simulated_platform();
}

}  // namespace
