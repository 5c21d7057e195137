#pragma once

#include "routes/route.hpp"

namespace crossfft::routes {

struct Cpu {
  core::CpuEngine& backend;
  core::Platform& platform;  ///< asked only when a caller passes a stream
  int threads = 1;
  Effort effort = Effort::quick;
};

/// Throws out_of_memory if not even one transform's arrays could be in host memory.
void require_room_for_one(const Problem& problem);

/// Whether a quickly planned transform goes by rows and columns, not in one FFTW call.
bool runs_in_two_passes(const Problem& problem);

/// For data in host or pinned memory. Threads take tiles of the batch, and share a transform only
/// where there are too few.
std::unique_ptr<Route> make_cpu_route(const Cpu& cpu, const Problem& problem, Sites sites);

std::unique_ptr<Route> make_cpu_operation_route(const Cpu& cpu, const Problem& problem);

}  // namespace crossfft::routes
