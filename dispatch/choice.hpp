#pragma once

#include <crossfft/policy.hpp>

#include "routes/route.hpp"

namespace crossfft::dispatch {

using core::Computation;
using core::Index;
using core::Problem;
using routes::Sites;

/// `staged_whole` is how small data is staged, and a decision calls it "staged" too. The kinds that
/// a profile times come first, in the order of their stored names in profile.cpp.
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
  std::string_view engine{};  ///< for the CPU's transforms, if it has any

  friend bool operator==(const Choice&, const Choice&) = default;
};

/// A choice, and the seconds that one run of it takes.
struct Estimate {
  Choice choice;
  double seconds = 0;
};
using Estimates = std::vector<Estimate>;

constexpr const char* name_of(RouteKind kind) {
  switch (kind) {
    case RouteKind::cpu: break;
    case RouteKind::resident: return "resident";
    case RouteKind::mapped: return "mapped";
    case RouteKind::pipelined: return "pipelined";
    case RouteKind::staged_whole:
    case RouteKind::staged: return "staged";
    case RouteKind::shared: return "shared";
    case RouteKind::out_of_core: return "out_of_core";
  }
  return "cpu";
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

inline void keep_only_cpu(Estimates& estimates) {
  std::erase_if(estimates, [](const Estimate& one) { return one.choice.kind != RouteKind::cpu; });
}

}  // namespace crossfft::dispatch
