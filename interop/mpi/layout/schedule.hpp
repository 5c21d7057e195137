// The order of local transforms and exchanges, which is the same on every rank. Data is exchanged a
// chunk at a time and transformed while it is in the cache, so no rank needs a second copy of its
// part.
#pragma once

#include "interop/mpi/layout/problem.hpp"

namespace crossfft::mpi {

enum class Store {
  input,
  output,
  scratch,       ///< all of a rank's part, in the plan's memory
  split_output,  ///< bins in the rows of the real output, and those that do not fit in `scratch`
  chunk,
};

struct Placement {
  Store store;
  Division division;
  Element element;
  int buffer = 0;  ///< which of a phase's buffers holds the chunk, or what is sent from here
};

/// A local transform or, if it has no axes, an exchange.
struct Action {
  Placement from, to;
  Axes axes{};

  bool is_exchange() const { return axes.none(); }
};

/// Actions that are repeated for each chunk.
struct Phase {
  std::size_t number;
  std::vector<Action> actions{};
  int cut = batch_axis;  ///< the axis along which each rank's region is cut into chunks
  Index rounds = 1;

  Region chunk_of(Region held, Index round) const {
    held[cut] = held[cut].part(round, rounds);
    return held;
  }
};

/// What the size of chunks depends on.
struct Chunking {
  Index least_parts;  ///< a rank's buffers take at most one such part of its share
  Index best_bytes;   ///< for speed, if memory were no object
  bool has_messages;  ///< which need buffers of their own
};

std::vector<Phase> schedule(const Problem& problem, const Chunking& chunking);

}  // namespace crossfft::mpi
