// Runs a program as if nothing stood between it and whoever started the command.
#pragma once

#include <csignal>
#include <vector>

namespace cli {

struct Ending {
  int status = 0;  ///< as a shell gives it
  int signal = 0;  ///< that killed the program, if one did
};

/// Becomes the program. Returns only on failure, with the status that a shell would give.
int become(std::vector<char*> program);

class Supervisor {
 public:
  /// Holds back every signal for good, so that none ends this process before it has tidied up.
  /// It must precede any other thread, which would take them, and any handler.
  Supervisor();

  /// Runs the program to its end, and passes on the signals that reach only this process.
  Ending run(const std::vector<char*>& program) const;

 private:
  void restore_signals() const;

  sigset_t blocked_{}, ignored_{};  ///< as the command was given them
};

/// Dies of the same signal, which is how a shell knows to stop its script; or returns the status.
int end_likewise(Ending ending);

}  // namespace cli
