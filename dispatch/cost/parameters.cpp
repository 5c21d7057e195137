#include "dispatch/cost/parameters.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "routes/gpu/gpu.hpp"

namespace crossfft::dispatch {

std::vector<int> thread_ladder(int cores) {
  std::vector<int> ladder;
  for (int threads = 1; threads < cores; threads *= 2) ladder.push_back(threads);
  ladder.push_back(cores);
  return ladder;
}

Index usual_chunk_bytes(const Computation& work, RouteKind kind) {
  const auto& chunks = kind == RouteKind::staged ? staged_chunks : pipelined_chunks;
  const auto bytes = static_cast<double>(std::max(work.in.bytes(), work.out.bytes()));
  // The least chunk is about what could move during one launch.
  const auto balanced =
      static_cast<std::uint64_t>(std::sqrt(bytes * static_cast<double>(chunks.front())));
  return std::clamp(static_cast<Index>(std::bit_floor(balanced)), pipelined_chunks.front(),
                    chunks.back());
}

std::optional<Choice> usual_passes(const Computation& work, Sites sites, int cores) {
  if (sites.any(Memory::device) || !routes::can_split(work)) return std::nullopt;
  const RouteKind each = sites.any(Memory::host) ? RouteKind::staged : RouteKind::pipelined;
  return Choice{RouteKind::out_of_core, cores, usual_chunk_bytes(work, each)};
}

}  // namespace crossfft::dispatch
