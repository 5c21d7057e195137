// What the tests of distributed plans share. Every rank runs every test.
#pragma once

#include <crossfft/mpi.hpp>

#include "tests/support/check.hpp"
#include "tests/support/reference.hpp"

namespace testing {

int own_rank();
int rank_count();
double largest(double value);

/// The last rank is the one that goes wrong in tests of failure.
inline bool is_last() { return own_rank() == rank_count() - 1; }
inline std::string on_last(const std::string& words) {
  return "on rank " + std::to_string(rank_count() - 1) + ", " + words;
}

/// A figure of /proc/self/status.
double status_bytes(const std::string& key);

/// What --backend=gpu changes.
bool on_gpu();
cf::Policy policy();
bool is_simulated();
bool mpi_knows_cuda();

/// Calls `visit(offset in the box, offset in the whole packed array)` for each element.
void for_each_element(const cf::mpi::Box& box, const std::vector<Index>& whole,
                      const std::function<void(Index, Index)>& visit);

/// The same on every rank.
Array noise(std::vector<Index> shape, bool is_real, unsigned seed);

/// The whole array, from every rank's box. NaN wherever not exactly one rank holds an element.
Array gathered(const cf::mpi::Box& box, const Values& local, const std::vector<Index>& whole);

}  // namespace testing
