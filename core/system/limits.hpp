// What the kernel and this process's cgroups allow.
#pragma once

#include <cstdint>

namespace crossfft::core {

/// In cores, rounded up; more than any machine has if there is no quota.
std::int64_t cpu_quota();

/// Bytes of memory and swap.
struct MemoryLimits {
  std::int64_t total;
  std::int64_t available;  ///< counting cached files, which the kernel would drop
};

MemoryLimits memory_limits();

/// The most bytes that this process could ever have in memory at once, allocated already or not.
std::int64_t host_capacity();

/// Asks the kernel, which knows the resource limits and what is mapped already.
bool can_map(std::int64_t bytes);

/// For tests: the folder that stands in for the one that holds /proc and /sys.
void read_limits_under(const char* folder);

}  // namespace crossfft::core
