#include "interop/fftw3/settings.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>

#include "interop/fftw3/real.hpp"

namespace crossfft::fftw3 {
namespace {

Rule read_rule() {
  return dispatch::rule_of_environment([](const std::string& why) {
    warn(why + "; FFTW runs everything");
    return Rule::cpu;
  });
}

Engine read_engine() {
  return dispatch::engine_of_environment([](const std::string& why) {
    warn(why + "; fftw is used");
    return Engine::fftw;
  });
}

int read_threads() {
  const std::string count(dispatch::value_of(Settings::threads_variable));
  const char* const end = count.data() + count.size();
  int threads = 0;
  if (std::from_chars(count.data(), end, threads).ptr == end && threads > 0) return threads;
  if (!count.empty()) {
    warn(Settings::threads_variable + (" is \"" + count) +
         "\", but must be a positive number; it is ignored");
  }
  return 1;
}

/// A file that is gone is no fault: the program may have outlived the command.
Ledger* map_ledger() {
  const char* const path = secure_getenv(Ledger::variable);
  const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return nullptr;
  struct stat status {};
  const bool fits = fstat(file, &status) == 0 && status.st_size == sizeof(Ledger);
  void* const memory =
      fits ? mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) : nullptr;
  close(file);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the system's macro
  if (fits && memory != MAP_FAILED) return static_cast<Ledger*>(memory);
  warn(std::string("cannot count in ") + path + ", so the report will lack this process");
  return nullptr;
}

}  // namespace

const Settings& settings() {
  static const Settings read{read_rule(), read_engine(), read_threads(), map_ledger()};
  return read;
}

}  // namespace crossfft::fftw3
