#include "core/system/limits.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <string>
#include <vector>

namespace crossfft::core {
namespace {

using Index = std::int64_t;

constexpr Index unlimited = Index{1} << 60;  // leaves room for sums

constinit const char* root = "";

std::ifstream open_numbers(const std::string& path) {
  std::ifstream file(path);
  file.imbue(std::locale::classic());
  return file;
}

/// The first number in a file. Cgroups write "max" or -1 for no limit.
Index read_number(const std::string& path, Index otherwise = unlimited) {
  Index value = 0;
  return open_numbers(path) >> value && value >= 0 ? std::min(value, unlimited) : otherwise;
}

/// A file with a name and a number on each line.
std::map<std::string, Index> read_table(const std::string& path) {
  std::map<std::string, Index> table;
  auto file = open_numbers(path);
  for (std::string name, unit; file >> name >> table[name];) std::getline(file, unit);
  return table;
}

/// This process's cgroups for a controller, and their parents, in both hierarchies.
std::vector<std::string> cgroup_folders(const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream groups(root + std::string("/proc/self/cgroup"));
  for (std::string id, names, path;
       getline(groups, id, ':') && getline(groups, names, ':') && getline(groups, path);) {
    const bool unified = names.empty();
    if (!unified && (',' + names + ',').find(',' + controller + ',') == std::string::npos) continue;
    const std::string top = root + ("/sys/fs/cgroup" + (unified ? "" : '/' + controller));
    for (std::string folder = path == "/" ? top : top + path; folder.size() >= top.size();
         folder.resize(folder.rfind('/'))) {
      folders.push_back(folder + '/');
    }
  }
  return folders;
}

/// Lowers `limits` to those of the cgroup in `folder`. Only a limit is worth reading its use for.
void tighten(MemoryLimits& limits, const std::string& folder, const char* limit_file,
             const char* use_file, bool use_counts_files = true) {
  const Index limit = read_number(folder + limit_file);
  if (limit == unlimited) return;
  Index used = read_number(folder + use_file, 0);
  if (use_counts_files) {
    auto stat = read_table(folder + "memory.stat");
    // The first hierarchy counts a group's children only under these names.
    const std::string whole = stat.contains("total_active_file") ? "total_" : "";
    used -= stat[whole + "active_file"] + stat[whole + "inactive_file"] + stat["slab_reclaimable"];
  }
  limits.total = std::min(limits.total, limit);
  limits.available = std::min(limits.available, limit - std::clamp<Index>(used, 0, limit));
}

}  // namespace

std::int64_t cpu_quota() {
  Index cores = unlimited;
  for (const std::string& folder : cgroup_folders("cpu")) {
    Index quota = 0;
    Index period = 0;
    if (!(open_numbers(folder + "cpu.max") >> quota >> period)) {
      quota = read_number(folder + "cpu.cfs_quota_us", 0);
      period = read_number(folder + "cpu.cfs_period_us", 0);
    }
    if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  }
  return cores;
}

MemoryLimits memory_limits() {
  const auto info = read_table(root + std::string("/proc/meminfo"));
  const auto bytes = [&](const char* name, Index otherwise) {
    return info.contains(name) ? info.at(name) * 1024 : otherwise;
  };
  MemoryLimits memory{bytes("MemTotal:", unlimited), bytes("MemAvailable:", unlimited)};
  MemoryLimits swap{bytes("SwapTotal:", 0), bytes("SwapFree:", 0)};
  MemoryLimits both{unlimited, unlimited};
  for (const std::string& folder : cgroup_folders("memory")) {
    tighten(memory, folder, "memory.max", "memory.current");
    tighten(memory, folder, "memory.limit_in_bytes", "memory.usage_in_bytes");
    if (swap.total == 0) continue;
    tighten(swap, folder, "memory.swap.max", "memory.swap.current", false);
    tighten(both, folder, "memory.memsw.limit_in_bytes", "memory.memsw.usage_in_bytes");
  }
  return {std::min(both.total, memory.total + swap.total),
          std::min(both.available, memory.available + swap.available)};
}

std::int64_t host_capacity() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return static_cast<Index>(std::min<rlim_t>(memory_limits().total, limit.rlim_cur));
}

bool can_map(std::int64_t bytes) {
  void* probe = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (probe == MAP_FAILED) return false;  // NOLINT(performance-no-int-to-ptr): the system's macro
  munmap(probe, bytes);
  return true;
}

void read_limits_under(const char* folder) { root = folder; }

}  // namespace crossfft::core
