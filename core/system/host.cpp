#include "core/system/host.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <fstream>
#include <mutex>
#include <string>

#include "core/problem/layout.hpp"
#include "core/system/affinity.hpp"
#include "core/system/failure.hpp"
#include "core/system/fork.hpp"
#include "core/system/limits.hpp"

namespace crossfft::core {
namespace {

constexpr Index huge_page_bytes = 2 * MiB;

/// Every core that has been claimed. A thread that then binds itself, the main one included, must
/// not take the library's threads along.
struct ClaimedCores {
  std::mutex mutex;
  Cores cores;
  std::atomic<int> count{0};
  Index quota = cpu_quota();
};

}  // namespace

int usable_cores() {
  const auto count = static_cast<Index>(process_cores().count());
  return static_cast<int>(std::clamp<Index>(count, 1, of_this_process<ClaimedCores>().quota));
}

void claim_cores() {
  const Cores cores = process_cores();
  auto& claimed = of_this_process<ClaimedCores>();
  const std::lock_guard lock(claimed.mutex);
  if ((cores & ~claimed.cores).any()) {
    claimed.count = static_cast<int>((claimed.cores |= cores).count());
  }
}

int claimed_cores() {
  const auto& claimed = of_this_process<ClaimedCores>();
  return static_cast<int>(std::min<Index>(claimed.count, claimed.quota));
}

void spread_over_cores() {
  thread_local int known = 0;
  auto& claimed = of_this_process<ClaimedCores>();
  if (known == claimed.count) return;
  const std::lock_guard lock(claimed.mutex);
  known = claimed.count;
  run_on(claimed.cores);
}

Index second_level_cache_bytes() {
  const Index bytes = sysconf(_SC_LEVEL2_CACHE_SIZE);
  return bytes > 0 ? std::clamp(bytes, 512 * KiB, 2 * MiB) : MiB;  // a larger one is shared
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

void require_host_memory(Index bytes, std::string_view purpose, Index margin) {
  // Each question is asked only of sizes whose planning takes far longer than the asking.
  if (bytes + margin < MiB) return;
  if (can_map(bytes + margin) && (bytes < 8 * MiB || bytes <= memory_limits().available)) return;
  fail(Errc::out_of_memory, purpose, " needs about ", bytes_text(bytes + margin),
       " of host memory, more than this process can get");
}

void require_host_capacity(Index bytes, std::string_view purpose) {
  if (bytes < 64 * MiB || bytes <= host_capacity()) return;
  fail(Errc::out_of_memory, purpose, " takes ", bytes_text(bytes),
       ", but this process can have only ", bytes_text(host_capacity()), " of host memory");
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
