#include "core/affinity.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <string_view>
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

bool openmp_binds() {
  constexpr std::array names{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  return std::any_of(names.begin(), names.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
}

/// By their files, since an interpreter's modules load them out of the program's sight.
std::vector<std::string> openmp_runtimes() {
  std::vector<std::string> paths;
  const auto note = [](dl_phdr_info* library, std::size_t /*size*/, void* found) {
    const std::string_view path = library->dlpi_name;
    for (const char* name : {"/libgomp", "/libomp.", "/libomp-", "/libiomp5"}) {
      if (path.find(name) == std::string_view::npos) continue;
      static_cast<std::vector<std::string>*>(found)->emplace_back(path);
    }
    return 0;
  };
  dl_iterate_phdr(note, &paths);
  return paths;
}

/// The runtime made its places from the mask that the program started with.
Cores openmp_places(void* runtime) {
  const auto places = reinterpret_cast<int (*)()>(dlsym(runtime, "omp_get_num_places"));
  const auto size = reinterpret_cast<int (*)(int)>(dlsym(runtime, "omp_get_place_num_procs"));
  const auto list = reinterpret_cast<void (*)(int, int*)>(dlsym(runtime, "omp_get_place_proc_ids"));
  Cores cores;
  if (places == nullptr || size == nullptr || list == nullptr) return cores;
  for (int place = 0; place < places(); ++place) {
    std::vector<int> members(size(place));
    list(place, members.data());
    for (const int core : members) cores[core] = true;
  }
  return cores;
}

}  // namespace

Cores process_cores() {
  const Cores own = cores_of(0);
  Cores cores = own | cores_of(getpid());
  if (!openmp_binds()) return cores;
  for (const std::string& path : openmp_runtimes()) {
    if (void* const runtime = dlopen(path.c_str(), RTLD_LAZY | RTLD_NOLOAD)) {
      cores |= openmp_places(runtime);
      dlclose(runtime);
    }
  }
  // LLVM's runtime binds any thread that asks it something, which suits only the main one.
  if (gettid() != getpid()) run_on(own);
  return cores;
}

void run_on(const Cores& cores) {
  sched_setaffinity(0, sizeof(cores), reinterpret_cast<const cpu_set_t*>(&cores));
}

}  // namespace crossfft::core
