#pragma once

#include <functional>

#include "core/cpu_engine.hpp"
#include "routes/route.hpp"

namespace crossfft::routes {

struct Cpu {
  core::CpuEngine& engine_for(const Problem& problem) const {
    return &engine == &general || engine.cost(problem) ? engine : general;
  }

  core::CpuEngine& engine;
  core::CpuEngine& general;  ///< takes what `engine` declines, whole and at any alignment
  core::Platform& platform;  ///< asked only when a caller passes a stream
  int threads = 1;
  Effort effort = Effort::quick;
  /// If set, it makes the routes of an operation's transforms, which then run one at a time.
  std::function<std::unique_ptr<Route>(const Problem&)> elsewhere{};
};

/// Throws out_of_memory if not even one transform's arrays could be in host memory.
void require_room_for_one(const Problem& problem);

/// Null unless the engine plans whole problems.
core::StepPtr whole_step(const Cpu& cpu, const Problem& problem);

/// For data in host or pinned memory. Threads take tiles of the batch, and share a transform only
/// where there are too few.
std::unique_ptr<Route> make_cpu_route(const Cpu& cpu, const Problem& problem, Sites sites);

std::unique_ptr<Route> make_cpu_operation_route(const Cpu& cpu, const Computation& work);

/// Whichever of the two a plan's whole work needs.
inline std::unique_ptr<Route> make_cpu_route(const Cpu& cpu, const Computation& work, Sites sites) {
  return work.operation ? make_cpu_operation_route(cpu, work)
                        : make_cpu_route(cpu, work.transforms, sites);
}

}  // namespace crossfft::routes
