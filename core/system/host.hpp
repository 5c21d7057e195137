// The cores and memory that this process may use.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include "core/problem/element.hpp"

namespace crossfft::core {

/// The process's, within the cgroup quota.
int usable_cores();

/// Gives the library's threads those cores for good, beside any that they have.
void claim_cores();

/// Within the quota. This asks the kernel nothing.
int claimed_cores();

/// Lets the calling thread, one of the library's, run on any claimed core.
void spread_over_cores();

/// Of one core; a usual size if the system does not say.
Index second_level_cache_bytes();

/// As the kernel names it.
std::string cpu_name();

/// Throws out_of_memory unless `bytes` more could be allocated and touched, with a `margin` of
/// address space left over.
void require_host_memory(Index bytes, std::string_view purpose, Index margin = 0);

/// Throws out_of_memory for more than `host_capacity()`.
void require_host_capacity(Index bytes, std::string_view purpose);

struct FreeMemory {
  void operator()(std::byte* memory) const { std::free(memory); }
};
using HostMemory = std::unique_ptr<std::byte, FreeMemory>;

/// Aligned and uninitialised; throws out_of_memory.
HostMemory allocate_host(Index bytes);

}  // namespace crossfft::core
