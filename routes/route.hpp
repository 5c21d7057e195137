#pragma once

#include "core/device.hpp"

namespace crossfft::routes {

using core::bytes_of;
using core::Computation;
using core::Data;
using core::Index;
using core::Layout;
using core::packed;
using core::planes_of;
using core::Problem;

/// Where one side's data lies.
struct Site {
  Memory memory = Memory::host;
  bool aligned = true;  ///< as the route for aligned data asks

  friend bool operator==(Site, Site) = default;
};

struct Sites {
  Site in, out;

  bool any(Memory memory) const { return in.memory == memory || out.memory == memory; }
  Sites aligned_if(bool kept) const {
    return kept ? *this : Sites{{in.memory, false}, {out.memory, false}};
  }
  friend bool operator==(Sites, Sites) = default;
};

/// An array in a sequence of steps or passes: the input, the output, or an offset into the
/// temporary memory between them.
enum class Place : Index { input = -1, output = -2 };

inline Data data_at(Place place, Data in, Data out, std::byte* temporaries) {
  if (place == Place::input) return in;
  return place == Place::output ? out : Data{temporaries + static_cast<Index>(place)};
}

/// One way to compute one problem. Any number of threads may use it at once.
class Route : public core::Interface {
 public:
  /// Returns when the result is there.
  virtual void run(Data in, Data out) const = 0;

  /// Ordered on a caller's queue.
  virtual void enqueue(Data in, Data out, core::QueueId queue) const = 0;

  /// Throws, once, the error of CPU work that failed on a queue.
  virtual void throw_queued_error() const {}

  /// What a pointer must be a multiple of, unless its Site said that it is not aligned.
  virtual Index alignment() const = 0;

  /// About how much memory it keeps, on the host and on the device.
  virtual Index held_bytes() const = 0;
};

}  // namespace crossfft::routes
