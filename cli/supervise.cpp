#include "cli/supervise.hpp"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <iostream>
#include <system_error>

#include "cli/wording.hpp"

namespace cli {
namespace {

sigset_t set_of(std::initializer_list<int> signals) {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : signals) sigaddset(&set, signal);
  return set;
}

pid_t start_process() {
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  return child;
}

/// Another process of the group. A signal that it got too went to the whole group, and so has
/// reached the program already; a second would make many a program quit without saving.
class Bystander {
 public:
  Bystander() {
    std::array<int, 2> ends{-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    process_ = start_process();
    line_ = ends[process_ == 0 ? 1 : 0];
    close(ends[process_ == 0 ? 0 : 1]);
    if (process_ == 0) answer();
  }
  Bystander(const Bystander&) = delete;
  Bystander& operator=(const Bystander&) = delete;
  ~Bystander() {
    close(line_);
    waitpid(process_, nullptr, 0);
  }

  bool got(int signal) const {
    bool answer = false;
    return send(line_, &signal, sizeof(signal), MSG_NOSIGNAL) > 0 && read(line_, &answer, 1) == 1 &&
           answer;
  }

 private:
  [[noreturn]] void answer() const {
    prctl(PR_SET_NAME, "bystander");  // so that `killall crossfft` passes it by
    constexpr timespec patience{0, 50'000'000};
    for (int signal = 0; read(line_, &signal, sizeof(signal)) > 0;) {
      const sigset_t asked = set_of({signal});
      const bool came = sigtimedwait(&asked, nullptr, &patience) == signal;
      send(line_, &came, 1, MSG_NOSIGNAL);
    }
    _exit(0);
  }

  pid_t process_;
  int line_;
};

}  // namespace

int become(std::vector<char*> program) {
  constexpr int not_found = 127;
  constexpr int not_runnable = 126;
  program.push_back(nullptr);
  execvp(program.front(), program.data());
  const int error = errno;
  std::cerr << "crossfft: cannot run " << printable(program.front()) << ": "
            << std::generic_category().message(error) << '\n';
  return error == ENOENT ? not_found : not_runnable;
}

Ending supervise(const std::vector<char*>& program) {
  const sigset_t signals = set_of({SIGCHLD, SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2});
  sigset_t before;
  sigprocmask(SIG_BLOCK, &signals, &before);
  std::signal(SIGCHLD, SIG_DFL);
  const Bystander bystander;
  const pid_t child = start_process();
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &before, nullptr);
    _exit(become(program));
  }
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const int signal = sigwaitinfo(&signals, nullptr);
    if (signal < 0 || signal == SIGCHLD) continue;
    if (!bystander.got(signal) || getpgid(child) != getpgrp()) kill(child, signal);
  }
  constexpr int killed = 128;
  if (WIFEXITED(status)) return {WEXITSTATUS(status)};
  return {killed + WTERMSIG(status), WTERMSIG(status)};
}

int end_likewise(Ending ending) {
  if (ending.signal == 0) return ending.status;
  const rlimit no_core{0, 0};  // which would replace the program's
  setrlimit(RLIMIT_CORE, &no_core);
  std::signal(ending.signal, SIG_DFL);
  const sigset_t fatal = set_of({ending.signal});
  sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
  std::raise(ending.signal);
  return ending.status;
}

}  // namespace cli
