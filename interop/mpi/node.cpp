#include "interop/mpi/node.hpp"

#include <sched.h>

namespace crossfft::mpi {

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
  // Another count than the mask's is a quota, which the ranks of a job share.
  const int usable = cpu_count();
  const int share = usable != CPU_COUNT(&mask) ? usable / node.size() : static_cast<int>(cores);
  return {node.rank(), std::max(share, 1)};
}

}  // namespace crossfft::mpi
