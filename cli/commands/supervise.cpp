#include "cli/commands/supervise.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <iostream>
#include <system_error>

#include "cli/wording.hpp"

namespace cli {
namespace {

sigset_t set_of(int signal) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, signal);
  return set;
}

sigset_t all_signals() {
  sigset_t set;
  sigfillset(&set);
  return set;
}

bool is_pending(int signal) {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, signal) == 1;
}

/// Takes the signal's default action. After a stop it returns once this process is continued.
void yield_to(int signal) {
  const sigset_t only = set_of(signal);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  sigprocmask(SIG_UNBLOCK, &only, nullptr);
  sigprocmask(SIG_BLOCK, &only, nullptr);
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
    kill(process_, SIGKILL);  // it may be stopped
    waitpid(process_, nullptr, 0);
  }

  bool got(int signal) const {
    if (send(line_, &signal, sizeof(signal), MSG_NOSIGNAL) <= 0) return false;
    constexpr int milliseconds = 100;
    for (pollfd line{line_, POLLIN, 0}; poll(&line, 1, milliseconds) == 0;) wake();
    bool answer = false;
    return read(line_, &answer, 1) == 1 && answer;
  }

 private:
  /// The whole group may have been stopped, and only the command continued.
  void wake() const {
    siginfo_t stop{};
    waitid(P_PID, static_cast<id_t>(process_), &stop, WSTOPPED | WNOHANG);
    if (stop.si_pid != 0) kill(process_, SIGCONT);
  }

  [[noreturn]] void answer() const {
    prctl(PR_SET_NAME, "bystander");  // so that `killall crossfft` passes it by
    constexpr timespec patience{0, 50'000'000};
    for (int signal = 0; read(line_, &signal, sizeof(signal)) > 0;) {
      const sigset_t asked = set_of(signal);
      const bool came = sigtimedwait(&asked, nullptr, &patience) == signal;
      send(line_, &came, 1, MSG_NOSIGNAL);
    }
    _exit(0);
  }

  pid_t process_;
  int line_;
};

void pass_on(const siginfo_t& received, pid_t child, const Bystander& bystander) {
  const int signal = received.si_signo;
  if (signal == SIGCHLD && received.si_code > 0) return;  // the kernel's news of our own children
  if (received.si_code == SI_QUEUE) {                     // which never goes to a group
    sigqueue(child, signal, received.si_value);
    return;
  }
  // Stops and SIGCONT cancel each other, which can mislead the bystander. A second SIGCONT does no
  // harm, but a lost one leaves the program stopped.
  if (signal == SIGCONT || !bystander.got(signal) || getpgid(child) != getpgrp()) {
    kill(child, signal);
  }
}

/// Until the child ends. Returns its wait status.
int relay_signals(pid_t child, const Bystander& bystander) {
  const sigset_t all = all_signals();
  bool is_told_to_stop = false;
  int stopped_by = 0;
  for (;;) {
    if (int status = 0; waitpid(child, &status, WNOHANG | WUNTRACED | WCONTINUED) != 0) {
      if (WIFEXITED(status) || WIFSIGNALED(status)) return status;
      stopped_by = WIFSTOPPED(status) ? WSTOPSIG(status) : 0;
    }
    // It takes both: the program may handle a stop signal and run on, and whoever stops only the
    // program will continue only the program.
    if (is_told_to_stop && stopped_by != 0 && !is_pending(SIGCONT)) yield_to(stopped_by);

    siginfo_t received;
    const int signal = sigwaitinfo(&all, &received);
    if (signal < 0) continue;
    if (signal == SIGTSTP || signal == SIGTTIN || signal == SIGTTOU) is_told_to_stop = true;
    if (signal == SIGCONT) is_told_to_stop = false;
    pass_on(received, child, bystander);
  }
}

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

Supervisor::Supervisor() {
  const sigset_t all = all_signals();
  sigprocmask(SIG_BLOCK, &all, &blocked_);
  sigemptyset(&ignored_);
  for (int signal = 1; signal < NSIG; ++signal) {
    struct sigaction given {};
    sigaction(signal, nullptr, &given);
    if (given.sa_handler == SIG_IGN) sigaddset(&ignored_, signal);
  }
  std::signal(SIGCHLD, SIG_DFL);  // ignoring it would discard the program's status
}

void Supervisor::restore_signals() const {
  for (int signal = 1; signal < NSIG; ++signal) {
    std::signal(signal, sigismember(&ignored_, signal) == 1 ? SIG_IGN : SIG_DFL);
  }
  sigprocmask(SIG_SETMASK, &blocked_, nullptr);
}

Ending Supervisor::run(const std::vector<char*>& program) const {
  const Bystander bystander;
  const pid_t parent = getpid();
  const pid_t child = start_process();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);  // the one fatal signal that cannot be passed on
    if (getppid() != parent) std::raise(SIGKILL);
    restore_signals();
    _exit(become(program));
  }
  const int status = relay_signals(child, bystander);
  constexpr int killed = 128;
  if (WIFEXITED(status)) return {WEXITSTATUS(status)};
  return {killed + WTERMSIG(status), WTERMSIG(status)};
}

int end_likewise(Ending ending) {
  if (ending.signal == 0) return ending.status;
  const rlimit no_core{0, 0};  // which would replace the program's
  setrlimit(RLIMIT_CORE, &no_core);
  yield_to(ending.signal);
  return ending.status;
}

}  // namespace cli
