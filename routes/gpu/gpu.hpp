// The routes through a GPU. They are made within a DeviceScope.
#pragma once

#include "routes/cpu/cpu.hpp"
#include "routes/gpu/arena.hpp"

namespace crossfft::routes {

struct Gpu {
  core::Device& device;
  std::shared_ptr<Arena> arena;
  Index memory_limit = 0;  ///< 0: what can be allocated
  Index chunk_bytes = 0;
  int threads = 1;       ///< that copy pageable data
  bool maps = false;     ///< chunks of pinned memory are not copied, but used where they lie
  Index sums_bytes = 0;  ///< that an outer route has taken out of the limit
};

/// "resident" and "mapped": kernels work on device or pinned memory where it lies.
std::unique_ptr<Route> make_direct_route(const Gpu& gpu, const Computation& work, Sites sites);

/// "staged" for small data: the same, through a pinned copy of each pageable side.
bool can_stage_whole(const Computation& work);
std::unique_ptr<Route> make_staged_whole_route(const Gpu& gpu, const Computation& work,
                                               Sites sites);

/// "pipelined" and "staged": chunks of the batch go up, are transformed and come down at once.
std::unique_ptr<Route> make_chunked_route(const Gpu& gpu, const Computation& work, Sites sites);

/// The same for work that keeps no sums. `twiddle` is applied to each chunk's results, which must
/// be packed rows.
std::unique_ptr<Route> make_pipelined_route(const Gpu& gpu, const Computation& work, Sites sites,
                                            std::optional<core::Twiddle> twiddle = {});

/// "shared": the GPU takes about `gpu_share` of a batch in host or pinned memory, the CPU the rest.
bool can_share(const Computation& work);
std::unique_ptr<Route> make_shared_route(const Gpu& gpu, const Cpu& cpu, const Computation& work,
                                         Sites sites, double gpu_share);

/// "out_of_core": a transform in host or pinned memory as several passes of smaller ones.
/// The CPU does the rest of an operation.
bool can_split(const Computation& work);
std::unique_ptr<Route> make_out_of_core_route(const Gpu& gpu, const Cpu& cpu,
                                              const Computation& work, Sites sites);

/// "cpu" for data on a GPU, which is fetched and sent back.
std::unique_ptr<Route> make_cpu_from_device_route(const Gpu& gpu, const Cpu& cpu,
                                                  const Computation& work, Sites sites);

[[noreturn]] void refuse_memory(const char* side, Memory claimed, Memory found);

/// Refuses `bytes` at `address` unless they lie in the memory that their view claims. Returns the
/// address as the device sees it.
std::byte* check_memory(core::Device& device, const std::byte* address, Index bytes, Memory claimed,
                        const char* side);

}  // namespace crossfft::routes
