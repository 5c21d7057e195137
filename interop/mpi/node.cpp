#include "interop/mpi/node.hpp"

#include <sched.h>

#include <cstring>
#include <future>

namespace crossfft::mpi {
namespace {

/// The cgroup's quota, which the ranks of a job share. A rank's binding would hide it, so a thread
/// that is free of that asks.
int quota_or(int otherwise) {
  const auto ask = [&] {
    cpu_set_t mask;
    std::memset(&mask, 0xff, sizeof(mask));
    sched_setaffinity(0, sizeof(mask), &mask);
    sched_getaffinity(0, sizeof(mask), &mask);
    return cpu_count() < CPU_COUNT(&mask) ? cpu_count() : otherwise;
  };
  try {
    return std::async(std::launch::async, ask).get();
  } catch (const std::system_error&) {
    return otherwise;
  }
}

}  // namespace

NodeShare share_node(const Group& ranks) {
  const Group node = ranks.node();
  cpu_set_t mask;
  CPU_ZERO(&mask);
  sched_getaffinity(0, sizeof(mask), &mask);
  std::vector<int> users(CPU_SETSIZE);
  for (int core = 0; core < CPU_SETSIZE; ++core) users[core] = CPU_ISSET(core, &mask) ? 1 : 0;
  check(MPI_Allreduce(MPI_IN_PLACE, users.data(), CPU_SETSIZE, MPI_INT, MPI_SUM, node.handle()));

  // Whether ranks are bound to cores, to sockets or not at all, each core is divided among its
  // users.
  double cores = 1e-6;  // against rounding
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (CPU_ISSET(core, &mask)) cores += 1.0 / users[core];
  }
  const int share =
      std::min(static_cast<int>(cores), quota_or(CPU_SETSIZE * node.size()) / node.size());
  return {node.rank(), std::max(share, 1)};
}

}  // namespace crossfft::mpi
