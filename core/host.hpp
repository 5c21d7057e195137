// The cores and memory that this process may use.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include "core/element.hpp"

namespace crossfft::core {

/// The process's, within the cgroup quota.
int usable_cores();

/// The most that it has ever had. This asks the kernel nothing.
int most_usable_cores();

/// Lets the calling thread, one of the library's, run on any core that the process has had.
void spread_over_cores();

/// As the kernel names it.
std::string cpu_name();

/// Throws out_of_memory unless `bytes` more could be allocated and touched.
void require_host_memory(Index bytes, std::string_view purpose);

/// Throws out_of_memory if `bytes`, allocated already or not, could never be in memory at once.
void require_host_capacity(Index bytes, std::string_view purpose);

struct FreeMemory {
  void operator()(std::byte* memory) const { std::free(memory); }
};
using HostMemory = std::unique_ptr<std::byte, FreeMemory>;

/// Aligned and uninitialised; throws out_of_memory.
HostMemory allocate_host(Index bytes);

}  // namespace crossfft::core
