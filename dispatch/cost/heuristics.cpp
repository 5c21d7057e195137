#include "dispatch/cost/heuristics.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/problem/primes.hpp"

namespace crossfft::dispatch {
namespace {

using core::KiB;
using core::MiB;

// FFTW, within the cache, for each byte and each doubling of the length.
constexpr double seconds_per_byte_and_level = 0.014e-9;
constexpr double cache_bytes = 128 * KiB;
constexpr double most_cache_penalty = 12;
constexpr double prime_penalty = 16;

// A thread must get this much work to repay its hand-over.
constexpr double batch_seconds_per_thread = 4e-6;
constexpr double single_seconds_per_thread = 12e-6;

// Kernels on mapped memory save two copies' launches, but use the link less well.
constexpr Index usual_mapped_bytes = 1 * MiB;
constexpr Index most_staged_whole_bytes = 4 * MiB;
constexpr Index copied_bytes_per_thread = 16 * KiB;
constexpr Index most_copying_threads = 16;  // more only wait for memory

Index moved_bytes(const Problem& problem) {
  return std::max(problem.in.bytes(), problem.out.bytes());
}

double smooth_seconds(const Problem& problem) {
  const auto item = static_cast<double>(problem.item_bytes());
  const double levels = std::log2(static_cast<double>(problem.points()) + 1);
  const double misses = std::clamp(std::sqrt(item / cache_bytes), 1.0, most_cache_penalty);
  return seconds_per_byte_and_level * item * static_cast<double>(problem.batch()) * levels * misses;
}

double one_thread_seconds(const Problem& problem) {
  const auto lengths = problem.lengths();
  const bool awkward = std::any_of(lengths.begin(), lengths.end(),
                                   [](Index n) { return core::largest_prime_factor(n) > 64; });
  return smooth_seconds(problem) * (awkward ? prime_penalty : 1);
}

}  // namespace

Choice usual_cpu_choice(const Problem& problem, int cores) {
  const double within = smooth_seconds(problem) / single_seconds_per_thread;
  const double across = std::min(one_thread_seconds(problem) / batch_seconds_per_thread,
                                 static_cast<double>(problem.batch()));
  return {RouteKind::cpu, static_cast<int>(std::clamp<double>(std::max(within, across), 1, cores))};
}

Choice usual_gpu_choice(const Problem& problem, Sites sites, int cores) {
  const Index bytes = moved_bytes(problem);
  if (sites.any(Memory::host)) {
    const auto threads = static_cast<int>(std::clamp<Index>(
        bytes / copied_bytes_per_thread, 1, std::min<Index>(cores, most_copying_threads)));
    if (bytes <= most_staged_whole_bytes && !problem.operation)
      return {RouteKind::staged_whole, threads};
    return {RouteKind::staged, threads, usual_chunk_bytes(problem, RouteKind::staged)};
  }
  if (!sites.any(Memory::pinned)) return {RouteKind::resident};
  if (bytes <= usual_mapped_bytes && !problem.operation) return {RouteKind::mapped};
  return {RouteKind::pipelined, 1, usual_chunk_bytes(problem, RouteKind::pipelined)};
}

std::vector<int> thread_ladder(int cores) {
  std::vector<int> ladder;
  for (int threads = 1; threads < cores; threads *= 2) ladder.push_back(threads);
  ladder.push_back(cores);
  return ladder;
}

double usual_saving_seconds(const Problem& problem, int cores) {
  return one_thread_seconds(problem) / usual_cpu_choice(problem, cores).threads / 2;
}

Index usual_chunk_bytes(const Problem& problem, RouteKind kind) {
  const double launch_bytes =
      kind == RouteKind::staged ? 1 * MiB : 256 * KiB;  // what could move meanwhile
  const auto balanced = static_cast<std::uint64_t>(
      std::sqrt(static_cast<double>(moved_bytes(problem)) * launch_bytes));
  return std::clamp(static_cast<Index>(std::bit_floor(balanced)), 256 * KiB,
                    kind == RouteKind::staged ? 8 * MiB : 16 * MiB);
}

}  // namespace crossfft::dispatch
