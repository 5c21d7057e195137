#include "core/system/affinity.hpp"

#include <dlfcn.h>
#include <sched.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <vector>

namespace crossfft::core {
namespace {

// Like the kernel's mask, a bitset is an array of words, the lowest first.
static_assert(sizeof(Cores) * 8 == Cores().size());

Cores cores_of(pid_t thread) {
  Cores cores;
  sched_getaffinity(thread, sizeof(cores), reinterpret_cast<cpu_set_t*>(&cores));
  return cores;
}

// OpenMP binds the main thread later than this, unless its runtime is GNU's or was loaded earlier.
const Cores cores_at_load = cores_of(0);

bool openmp_binds() {
  constexpr std::array names{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  return std::any_of(names.begin(), names.end(), [](const char* name) {
    const char* const value = std::getenv(name);
    return value != nullptr && strcasecmp(value, "false") != 0;
  });
}

Cores cores_of_all_threads() {
  Cores cores;
  std::error_code error;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", error)) {
    cores |= cores_of(std::stoi(thread.path().filename()));
  }
  return cores;
}

/// GNU's runtime made them, as it was loaded, from the mask that the program started with. LLVM's
/// and Intel's must not be asked: that would start them, and bind the caller.
Cores gnu_places() {
  void* const runtime = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
  if (runtime == nullptr) return {};
  const auto places = reinterpret_cast<int (*)()>(dlsym(runtime, "omp_get_num_places"));
  const auto size = reinterpret_cast<int (*)(int)>(dlsym(runtime, "omp_get_place_num_procs"));
  const auto list = reinterpret_cast<void (*)(int, int*)>(dlsym(runtime, "omp_get_place_proc_ids"));
  // Some distributions give LLVM's runtime that name too.
  const bool is_gnu = places != nullptr && dlsym(runtime, "kmp_get_affinity") == nullptr;
  Cores cores;
  for (int place = 0; is_gnu && place < places(); ++place) {
    std::vector<int> members(size(place));
    list(place, members.data());
    for (const int core : members) cores[core] = true;
  }
  dlclose(runtime);
  return cores;
}

}  // namespace

Cores process_cores() {
  const Cores cores = cores_of(0) | cores_of(getpid());
  return openmp_binds() ? cores | cores_at_load | cores_of_all_threads() | gnu_places() : cores;
}

void run_on(const Cores& cores) {
  sched_setaffinity(0, sizeof(cores), reinterpret_cast<const cpu_set_t*>(&cores));
}

}  // namespace crossfft::core
