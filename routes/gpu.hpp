// The routes through a GPU. They are made within a DeviceScope.
#pragma once

#include "routes/arena.hpp"
#include "routes/cpu.hpp"

namespace crossfft::routes {

struct Gpu {
  core::Device& device;
  std::shared_ptr<Arena> arena;
  Index memory_limit = 0;  ///< 0: what can be allocated
  Index chunk_bytes = 0;
  int threads = 1;  ///< that copy pageable data
};

/// "resident" and "mapped": kernels work on device or pinned memory where it lies.
std::unique_ptr<Route> make_direct_route(const Gpu& gpu, const Problem& problem, Sites sites);

/// "staged" for small data: the same, through a pinned copy of each pageable side.
bool can_bounce(const Problem& problem);
std::unique_ptr<Route> make_bounced_route(const Gpu& gpu, const Problem& problem, Sites sites);

/// "pipelined" and "staged": chunks of the batch go up, are transformed and come down at once.
std::unique_ptr<Route> make_chunked_route(const Gpu& gpu, const Problem& problem, Sites sites);

/// "cpu" for data on a GPU, which is fetched and sent back.
std::unique_ptr<Route> make_fetching_route(const Gpu& gpu, const Cpu& cpu, const Problem& problem, Sites sites);

}  // namespace crossfft::routes
