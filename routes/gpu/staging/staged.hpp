#pragma once

#include "routes/gpu/chunks.hpp"

namespace crossfft::routes {

/// Runs chunks whose input or output is pageable. The calling thread makes every device call, and
/// a team copies between the caller's arrays and pinned buffers meanwhile.
class Staging {
 public:
  Staging(core::Device& device, const Computation& work, Sites sites, Index chunk_bytes,
          int threads);

  /// Returns once the caller's pageable arrays are done with; the lanes may still be busy. If it
  /// throws, they are idle.
  void run(const Chunks& chunks, Data in, Data out, std::byte* memory,
           const std::vector<core::Queue>& lanes) const;

 private:
  class Run;

  Index buffers_for(const std::vector<core::Event>& ring) const;

  core::Device& device_;
  int threads_;
  Index slot_bytes_;
  bool streams_input_, streams_output_;
  std::vector<core::Event> up_events_, down_events_;
};

}  // namespace crossfft::routes
