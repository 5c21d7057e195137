#pragma once

#include <array>
#include <crossfft/policy.hpp>

#include "routes/route.hpp"

namespace crossfft::dispatch {

using core::Computation;
using core::Index;
using core::Problem;
using routes::Sites;

/// `staged_whole` is how small data is staged, and a decision calls it "staged" too. Add new kinds
/// at the end: `name_of` and the stored profile name them by their position.
enum class RouteKind {
  cpu,
  resident,
  mapped,
  pipelined,
  staged_whole,
  staged,
  shared,
  out_of_core
};

/// A route and its parameters.
struct Choice {
  RouteKind kind = RouteKind::cpu;
  int threads = 1;
  Index chunk_bytes = 0;
  double gpu_share = 0;       ///< of the batch, on the shared route
  std::string_view engine{};  ///< for the CPU's transforms; empty: the general one

  friend bool operator==(const Choice&, const Choice&) = default;
};

/// A choice, and the seconds that one run of it takes.
struct Estimate {
  Choice choice;
  double seconds = 0;
};
using Estimates = std::vector<Estimate>;

constexpr const char* name_of(RouteKind kind) {
  constexpr std::array names{"cpu",    "resident", "mapped", "pipelined",
                             "staged", "staged",   "shared", "out_of_core"};
  return names.at(static_cast<std::size_t>(kind));
}

constexpr Backend backend_of(RouteKind kind) {
  if (kind == RouteKind::shared) return Backend::both;
  return kind == RouteKind::cpu ? Backend::cpu : Backend::gpu;
}

/// The fastest on that backend, or on any; null if there is none.
inline const Estimate* fastest(const Estimates& estimates, std::optional<Backend> backend = {}) {
  const Estimate* best = nullptr;
  for (const Estimate& estimate : estimates) {
    if (backend && backend_of(estimate.choice.kind) != backend) continue;
    if (best == nullptr || estimate.seconds < best->seconds) best = &estimate;
  }
  return best;
}

}  // namespace crossfft::dispatch
