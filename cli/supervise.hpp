// Runs a program as if nothing stood between it and whoever started the command.
#pragma once

#include <vector>

namespace cli {

struct Ending {
  int status = 0;  ///< as a shell gives it
  int signal = 0;  ///< that killed the program, if one did
};

/// Becomes the program. Returns only on failure, with the status that a shell would give.
int become(std::vector<char*> program);

/// Runs the program to its end, and passes on the signals that reach only this process.
Ending supervise(const std::vector<char*>& program);

/// Dies of the same signal, which is how a shell knows to stop its script; or returns the status.
int end_likewise(Ending ending);

}  // namespace cli
