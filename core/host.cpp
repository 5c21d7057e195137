#include "core/host.hpp"

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <crossfft/extents.hpp>
#include <fstream>
#include <limits>
#include <string>

#include "core/failure.hpp"
#include "core/layout.hpp"

namespace crossfft::core {
namespace {

constexpr Index unlimited = std::numeric_limits<Index>::max();
constexpr Index huge_page_bytes = 2 * MiB;

std::ifstream open_numbers(const std::string& path) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  return file;
}

/// The first number in a file; cgroups write "max" or -1 for no limit.
Index read_limit(const std::string& path) {
  Index value = 0;
  return open_numbers(path) >> value && value > 0 ? value : unlimited;
}

/// The least `limit(folder)` over this process's cgroups and their parents, in both hierarchies.
template <class Limit>
Index cgroup_limit(const std::string& controller, Limit limit) {
  Index least = unlimited;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    const std::size_t path = line.find(":/");
    if (path == std::string::npos || (!unified && line.find(controller) > path)) continue;
    const std::string root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/" + controller;
    for (std::string folder = root + line.substr(path + 1); folder.size() >= root.size();
         folder.resize(folder.rfind('/'))) {
      least = std::min(least, limit(folder));
    }
  }
  return least;
}

Index cpu_quota(const std::string& folder) {
  Index quota = 0;
  Index period = 0;
  if (!(open_numbers(folder + "/cpu.max") >> quota >> period)) {
    quota = read_limit(folder + "/cpu.cfs_quota_us");
    period = read_limit(folder + "/cpu.cfs_period_us");
  }
  return quota == unlimited || period == unlimited || period <= 0 ? unlimited
                                                                  : ceil_div(quota, period);
}

/// The sum of two entries of /proc/meminfo, within the cgroup's limit.
Index memory_figure(std::string_view memory, std::string_view swap) {
  Index kilobytes = 0;
  auto info = open_numbers("/proc/meminfo");
  for (std::string key; info >> key;) {
    Index value = 0;
    if ((key == memory || key == swap) && info >> value) kilobytes += value;
  }
  const Index quota = cgroup_limit("memory", [](const std::string& folder) {
    return std::min(read_limit(folder + "/memory.max"),
                    read_limit(folder + "/memory.limit_in_bytes"));
  });
  return std::min(quota, kilobytes > 0 ? kilobytes * KiB : unlimited);
}

/// Asks the kernel, which knows the resource limits and what is mapped already.
bool can_map(Index bytes) {
  void* probe = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (probe == MAP_FAILED) return false;  // NOLINT(performance-no-int-to-ptr): the system's macro
  munmap(probe, bytes);
  return true;
}

}  // namespace

int usable_cores() {
  static std::atomic<Index> quota{0};
  if (quota == 0) quota = cgroup_limit("cpu", cpu_quota);
  cpu_set_t mask;
  const Index allowed = sched_getaffinity(0, sizeof(mask), &mask) == 0
                            ? CPU_COUNT(&mask)
                            : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<int>(std::max<Index>(std::min<Index>(allowed, quota), 1));
}

std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string::npos &&
        (line.starts_with("model name") || line.starts_with("CPU part"))) {
      return line.substr(colon + 2);
    }
  }
  return "unknown";
}

void require_host_memory(Index bytes, std::string_view purpose) {
  // Each question is asked only of sizes whose planning takes far longer than the asking.
  if (bytes < MiB) return;
  if (can_map(bytes) &&
      (bytes < 64 * MiB || bytes <= memory_figure("MemAvailable:", "SwapFree:"))) {
    return;
  }
  fail(Errc::out_of_memory, purpose, " needs about ", bytes_text(bytes),
       " of host memory, more than this process can get");
}

void require_host_capacity(Index bytes, std::string_view purpose) {
  if (bytes < 64 * MiB) return;
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  const Index capacity =
      std::min(memory_figure("MemTotal:", "SwapTotal:"), Index{Count(limit.rlim_cur)});
  if (bytes <= capacity) return;
  fail(Errc::out_of_memory, purpose, " takes ", bytes_text(bytes),
       ", but this process can have only ", bytes_text(capacity), " of host memory");
}

HostMemory allocate_host(Index bytes) {
  const bool large = bytes >= 2 * huge_page_bytes;
  const Index alignment = large ? huge_page_bytes : storage_alignment;
  const Index size = round_up(std::max<Index>(bytes, 1), alignment);
  HostMemory memory(static_cast<std::byte*>(std::aligned_alloc(alignment, size)));
  if (!memory) fail(Errc::out_of_memory, "cannot allocate ", bytes_text(bytes), " of host memory");
  if (large) madvise(memory.get(), size, MADV_HUGEPAGE);  // strided passes otherwise miss the TLB
  return memory;
}

}  // namespace crossfft::core
