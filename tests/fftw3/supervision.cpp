// With a report `crossfft run` stays between the program and its caller, who must not notice.
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "tests/command/run.hpp"

using namespace testing;

namespace {

const std::string listener = "\"$CROSSFFT_TEST_CLIENTS\"/listener";
const std::string sleeper = "sh -c 'echo $$; exec sleep 60'";

/// The command in a process group of its own, as a shell starts it. The program's first line must
/// be its process ID.
class Job {
 public:
  explicit Job(const std::string& program) {
    const std::string line = "ulimit -c 0; TMPDIR=" + folder_ / "" +
                             " exec \"$CROSSFFT_TEST_COMMAND\" run -o " + folder_ / "r.json -- " +
                             program;
    std::array<int, 2> ends{};
    REQUIRE(pipe2(ends.data(), O_CLOEXEC) == 0);
    command_ = fork();
    REQUIRE(command_ >= 0);
    if (command_ == 0) {
      setpgid(0, 0);
      for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
      dup2(ends[1], STDOUT_FILENO);
      execl("/bin/sh", "sh", "-c", line.c_str(), nullptr);
      _exit(1);
    }
    close(ends[1]);
    out_ = ends[0];
    program_ = std::stoi(next_line());
  }
  Job(const Job&) = delete;
  Job& operator=(const Job&) = delete;
  ~Job() {
    send_to_group(SIGKILL);
    waitpid(command_, nullptr, 0);
    close(out_);
  }

  void send(int signal) const { kill(command_, signal); }
  void send(int signal, int value) const { sigqueue(command_, signal, {.sival_int = value}); }
  void send_to_group(int signal) const { kill(-command_, signal); }
  void send_to_program(int signal) const { kill(program_, signal); }

  /// Empty once every process has ended.
  std::string next_line() const {
    std::string line;
    for (char letter = 0; read(out_, &letter, 1) == 1 && letter != '\n';) line += letter;
    return line;
  }

  /// Waits for the command to stop or end, and says how. Its ID stays taken until the destructor.
  std::pair<int, int> next_state() const {
    siginfo_t state{};
    waitid(P_PID, static_cast<id_t>(command_), &state, WEXITED | WSTOPPED | WNOWAIT);
    return {state.si_code, state.si_status};
  }

  /// Waits up to a minute for these words in the kernel's account of the program.
  bool program_shows(const std::string& words) const {
    const std::string status = "/proc/" + std::to_string(program_) + "/status";
    for (int tries = 0; tries < 60'000; ++tries, usleep(1000)) {
      if (contents_of(status).find(words) != std::string::npos) return true;
    }
    return false;
  }

  void check_dies_of(int signal) const {
    REQUIRE(next_state() == std::pair<int, int>(CLD_KILLED, signal));
    REQUIRE(contents_of(folder_ / "r.json") != "");
    CHECK(json::parse(contents_of(folder_ / "r.json"))["status"] == 128 + signal);
    CHECK(folder_.file_count() == 1);  // and so no ledger
  }

 private:
  Folder folder_;
  pid_t command_, program_;
  int out_;
};

std::string heard(int signal, int value = 0) {
  return std::to_string(signal) + ' ' + std::to_string(value);
}

std::vector<int> catchable_signals() {
  std::vector<int> signals;
  for (int signal = 1; signal <= SIGRTMAX; ++signal) {
    const bool is_glibcs = signal > SIGSYS && signal < SIGRTMIN;
    if (signal != SIGKILL && signal != SIGSTOP && !is_glibcs) signals.push_back(signal);
  }
  return signals;
}

}  // namespace

TEST_CASE("a fatal signal ends the program and the command, and leaves only the report") {
  for (const int signal : {SIGTERM, SIGALRM, SIGXCPU, SIGXFSZ, SIGPIPE, SIGABRT, SIGRTMIN}) {
    INFO(signal);
    const Job job(sleeper);
    job.send(signal);
    job.check_dies_of(signal);
  }
}

TEST_CASE("every signal that can be caught reaches the program, with its value") {
  const Job job(listener);
  for (const int signal : catchable_signals()) {
    job.send(signal);
    REQUIRE(job.next_line() == heard(signal));
    job.send(signal, 7);
    REQUIRE(job.next_line() == heard(signal, 7));
  }
}

TEST_CASE("a signal to the whole group, as from a terminal, reaches the program once") {
  const Job job(listener);
  for (const int signal : {SIGINT, SIGTERM, SIGWINCH, SIGTSTP, SIGALRM, SIGRTMIN}) {
    job.send_to_group(signal);
    REQUIRE(job.next_line() == heard(signal));
    job.send(SIGRTMAX, 1);  // which is delivered last
    REQUIRE(job.next_line() == heard(SIGRTMAX, 1));
  }
}

TEST_CASE("the command stops and continues with the program") {
  for (const int signal : {SIGTSTP, SIGTTIN, SIGTTOU}) {
    for (const bool to_group : {false, true}) {
      INFO(signal << " to the group: " << to_group);
      const Job job(sleeper);
      to_group ? job.send_to_group(signal) : job.send(signal);
      REQUIRE(job.next_state() == std::pair<int, int>(CLD_STOPPED, signal));
      REQUIRE(job.program_shows("(stopped)"));
      job.send(SIGCONT);
      job.send(SIGTERM);
      job.check_dies_of(SIGTERM);
    }
  }
}

TEST_CASE("continuing the command continues a group that was stopped") {
  const Job job(sleeper);
  job.send_to_group(SIGSTOP);
  REQUIRE(job.next_state().first == CLD_STOPPED);
  job.send(SIGCONT);
  job.send(SIGTERM);
  job.check_dies_of(SIGTERM);
}

TEST_CASE("the command runs on while the program alone is stopped") {
  const Job job(listener);
  job.send_to_program(SIGSTOP);
  REQUIRE(job.program_shows("(stopped)"));
  job.send(SIGHUP);
  CHECK(job.program_shows("ShdPnd:\t0000000000000001"));
  job.send_to_program(SIGKILL);
  job.check_dies_of(SIGKILL);
}

TEST_CASE("the program does not outlive a command that is killed") {
  const Job job("sh -c 'echo $$; sleep 60 >/dev/null; echo survived'");
  job.send(SIGKILL);
  CHECK(job.next_line() == "");
}

TEST_CASE("the program blocks and ignores the signals that the command was given") {
  const Folder folder;
  const auto state = [&](const std::string& launcher) {
    const std::string line = launcher + " grep -E '^Sig(Blk|Ign)' /proc/self/status >";
    REQUIRE(std::system((line + folder / "state").c_str()) == 0);
    return contents_of(folder / "state");
  };
  for (const std::string given :
       {"env --default-signal", "env --ignore-signal=CHLD,XFSZ,HUP --block-signal=TERM,ALRM"}) {
    for (const std::string& options : {std::string(), "-o " + folder / "r.txt"}) {
      const std::string command = " \"$CROSSFFT_TEST_COMMAND\" run " + options + " --";
      CHECK(state(given + command) == state(given));
    }
  }
}
