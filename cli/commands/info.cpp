// What the library found on this machine.
#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/json_answers.hpp"
#include "core/problem/element.hpp"

namespace cli {

void run_info(bool as_json) {
  const cf::SystemInfo system = cf::system_info();
  std::vector<cf::GpuInfo> gpus(system.gpus);
  for (std::size_t i = 0; i < gpus.size(); ++i) gpus[i] = cf::gpu_info(i);
  if (as_json) {
    std::cout << info_json(system, gpus);
    return;
  }
  std::cout << "crossfft " << system.version << "\nCPU      " << system.cores
            << (system.cores == 1 ? " core; " : " cores; ") << system.cpu_library << '\n';
  if (gpus.empty()) std::cout << "GPU      none: " << system.no_gpu_reason << '\n';
  for (std::size_t i = 0; i < gpus.size(); ++i) {
    std::cout << "GPU " << i << "    " << gpus[i].name << ", " << gpus[i].memory / cf::core::MiB
              << " MiB; " << system.gpu_library << '\n';
  }
  std::cout << "profile  " << printable(system.profile_path);
  if (!system.no_profile_reason.empty()) {
    std::cout << "\n         not in use: " << printable(system.no_profile_reason)
              << "; \"crossfft tune\" makes one";
  }
  std::cout << '\n';
}

}  // namespace cli
