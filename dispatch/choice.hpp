#pragma once

#include <crossfft/policy.hpp>

#include "routes/route.hpp"

namespace crossfft::dispatch {

using core::Index;
using core::Problem;
using routes::Sites;

/// `bounced` is how small data is staged, and goes by that name.
enum class RouteKind { cpu, resident, mapped, pipelined, bounced, staged };

/// A route and its parameters.
struct Choice {
  RouteKind kind = RouteKind::cpu;
  int threads = 1;
  Index chunk_bytes = 0;
};

constexpr const char* name_of(RouteKind kind) {
  switch (kind) {
    case RouteKind::cpu: return "cpu";
    case RouteKind::resident: return "resident";
    case RouteKind::mapped: return "mapped";
    case RouteKind::pipelined: return "pipelined";
    case RouteKind::bounced:
    case RouteKind::staged: return "staged";
  }
  return "";
}

constexpr Backend backend_of(RouteKind kind) { return kind == RouteKind::cpu ? Backend::cpu : Backend::gpu; }

}  // namespace crossfft::dispatch
