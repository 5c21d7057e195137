// The order of local transforms and exchanges. Data is exchanged a chunk at a time and transformed
// while it is in the cache, so no second copy of a rank's array is needed.
#pragma once

#include "interop/mpi/problem.hpp"

namespace crossfft::mpi {

enum class Store {
  input,
  output,
  scratch,       ///< a whole array in host memory
  split_output,  ///< bins kept in the real output's rows, but for each row's last, in `scratch`
  chunk,
  other_chunk
};

/// The ranks of an exchange: those along a direction of the grid, or this one alone.
enum class Line { first, second, self };

struct Placement {
  Store store;
  Spread spread;
};

/// An exchange along `line`, or else a local transform of `axes`, which if empty is a copy.
struct Action {
  Placement from, to;
  std::vector<int> axes{};
  std::optional<Line> line{};
};

/// Actions that are repeated for each chunk.
struct Phase {
  std::vector<Action> actions;
  Index rounds = 1;
};

/// Ranks make the same exchanges wherever each one's data lies.
std::vector<Phase> schedule(const Problem& problem, Index chunk_bytes, Memory in, Memory out);

/// The chunk that suits the ranks' number and their backend.
Index usual_chunk_bytes(const Problem& problem, bool uses_gpu);

}  // namespace crossfft::mpi
