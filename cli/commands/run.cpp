// Runs a program with the FFTW drop-in preloaded.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <crossfft/crossfft.h>
#include <filesystem>
#include <iostream>

#include "cli/commands/commands.hpp"
#include "cli/commands/run_report.hpp"
#include "cli/commands/supervise.hpp"
#include "cli/json_answers.hpp"
#include "cli/output_file.hpp"
#include "core/system/timing.hpp"
#include "interop/fftw3/settings.hpp"

namespace cli {
namespace {

namespace fs = std::filesystem;
using crossfft::fftw3::Ledger;

[[noreturn]] void fail_to(const std::string& doing, int error = errno) {
  throw std::system_error(error, std::generic_category(), "cannot " + doing);
}

void prepend(const char* variable, const std::string& entry) {
  const char* const before = std::getenv(variable);
  const bool is_empty = before == nullptr || *before == '\0';
  setenv(variable, (is_empty ? entry : entry + ':' + before).c_str(), 1);
}

/// The drop-in lies beside the library, wherever that has been moved.
void preload_drop_in() {
  if (CROSSFFT_HAS_DROP_IN == 0) {
    throw std::runtime_error(
        "this build has no FFTW drop-in, since it was made with -Dfftw=disabled");
  }
  Dl_info library{};
  dladdr(crossfft_version(), &library);
  const fs::path folder = fs::absolute(library.dli_fname).parent_path();
  const std::string path = fs::weakly_canonical(folder) / CROSSFFT_DROP_IN;
  if (access(path.c_str(), R_OK) != 0) fail_to("read the drop-in " + path);
  if (path.find(':') != std::string::npos) {
    throw std::runtime_error("the loader cannot preload " + path + ", whose path has a colon");
  }
  // LD_PRELOAD ends a path at a space, and LD_LIBRARY_PATH does not.
  const bool has_space = path.find(' ') != std::string::npos;
  if (has_space) prepend("LD_LIBRARY_PATH", fs::path(path).parent_path());
  prepend("LD_PRELOAD", has_space ? CROSSFFT_DROP_IN : path);
  // AddressSanitizer wants to be loaded first, for the sake of functions that the drop-in lacks.
  prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

fs::path temporary_folder() {
  std::error_code error;
  fs::path folder = fs::temp_directory_path(error);
  if (!error) folder = fs::absolute(folder, error);
  if (error) fail_to("keep the counts in a temporary file (TMPDIR says where)", error.value());
  return folder;
}

/// The file that the program's processes count in.
class LedgerFile {
 public:
  LedgerFile() : path_(temporary_folder() / "crossfft-ledger-XXXXXX") {
    const int file = mkostemp(path_.data(), O_CLOEXEC);
    if (file < 0) fail_to("make " + path_);
    // Now, since a full disk would otherwise kill the program when it counts.
    const int error = posix_fallocate(file, 0, sizeof(Ledger));
    memory_ = mmap(nullptr, sizeof(Ledger), PROT_READ, MAP_SHARED, file, 0);
    const int cause = error != 0 ? error : errno;
    close(file);
    if (error != 0 || memory_ == MAP_FAILED) {  // NOLINT(performance-no-int-to-ptr): a system macro
      unlink(path_.c_str());
      fail_to("make room in " + path_, cause);
    }
    setenv(Ledger::variable, path_.c_str(), 1);
  }
  LedgerFile(const LedgerFile&) = delete;
  LedgerFile& operator=(const LedgerFile&) = delete;
  ~LedgerFile() {
    munmap(memory_, sizeof(Ledger));
    unlink(path_.c_str());
  }

  const Ledger& ledger() const { return *static_cast<const Ledger*>(memory_); }

 private:
  std::string path_;
  void* memory_ = nullptr;
};

void prepare_environment(const RunRequest& request) {
  if (request.policy == "gpu" && cf::gpu_count() == 0) {
    throw std::runtime_error("--policy asks for the GPU, but " + cf::system_info().no_gpu_reason);
  }
  if (!request.policy.empty()) setenv("CROSSFFT_POLICY", request.policy.c_str(), 1);
  if (request.threads > 0) {
    setenv(cf::fftw3::Settings::threads_variable, std::to_string(request.threads).c_str(), 1);
  }
  preload_drop_in();
}

Ending run_and_report(const RunRequest& request, bool as_json) {
  const Supervisor supervisor;  // first, since looking for a GPU starts threads
  prepare_environment(request);
  if (!request.output.empty()) {
    check_output(request.output, {"json", "txt"});
    as_json = OutputFile(request.output).extension() == "json" || as_json;  // fails before the run
  }
  const LedgerFile file;
  const cf::core::Stopwatch clock;
  const Ending ending = supervisor.run(request.program);

  const RunReport report = read_ledger(file.ledger(), ending.status, clock.seconds());
  const std::string answer = as_json ? run_json(report) : run_text(report);
  if (request.output.empty()) {
    std::cerr << answer;
  } else {
    OutputFile output(request.output);
    output.write(answer);
    output.commit();
  }
  return ending;
}

}  // namespace

int run_program(const RunRequest& request, bool as_json) {
  if (request.report || as_json || !request.output.empty()) {
    return end_likewise(run_and_report(request, as_json));
  }
  prepare_environment(request);
  return become(request.program);
}

}  // namespace cli
