// Measures this machine and stores its profile.
#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/console.hpp"
#include "cli/json_answers.hpp"

namespace cli {

void run_tune(const TuneRequest& request, bool as_json) {
  const std::string written = [&] {
    const ProgressLine progress;
    return cf::tune([&](double done, const std::string& doing) { progress.show(done, doing); },
                    request.output);
  }();
  std::cout << (as_json ? tune_json(written)
                        : "stored this machine's profile in " + printable(written) + '\n');
}

}  // namespace cli
