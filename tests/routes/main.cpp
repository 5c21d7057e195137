// Tests that are written once and run on every route: --backend=cpu, simulated or gpu.
// CROSSFFT_ENGINE and CROSSFFT_ISA say what computes on the CPU.
#include <algorithm>
#include <string_view>

#include "backends/cuda/platform.hpp"
#include "tests/simulated/device.hpp"
#include "tests/support/instrumented.hpp"
#include "tests/support/targets.hpp"

int main(int argc, char** argv) {
  using testing::Subject;
  const auto given = [&](std::string_view flag) {
    return std::find(argv, argv + argc, flag) != argv + argc;
  };
  Subject& subject = testing::subject();
  if (given("--backend=simulated")) subject = Subject::simulated;
  if (given("--backend=gpu")) subject = Subject::gpu;

  cf::core::Platform& gpus =
      subject == Subject::gpu ? cf::cuda::platform() : testing::simulated_platform();
  testing::instrument_backends(gpus);
  return testing::run_tests(argc, argv,
                            gpus.no_device_reason() + testing::why_no_instruction_set());
}
