#include "interop/mpi/node.hpp"

#include "core/system/affinity.hpp"
#include "core/system/limits.hpp"

namespace crossfft::mpi {

NodeShare share_node(const Group& ranks) {
  const Group node = ranks.node();
  const core::Cores own = core::process_cores();
  std::vector<int> users(own.size());
  for (std::size_t core = 0; core < own.size(); ++core) users[core] = own[core] ? 1 : 0;
  check(MPI_Allreduce(MPI_IN_PLACE, users.data(), static_cast<int>(users.size()), MPI_INT, MPI_SUM,
                      node.handle()));

  // Whether ranks are bound to cores, to sockets or not at all, each core is divided among its
  // users. So is the cgroup's quota, which the ranks of a job share.
  double cores = 1e-6;  // against rounding
  for (std::size_t core = 0; core < own.size(); ++core) {
    if (own[core]) cores += 1.0 / users[core];
  }
  const auto share = std::min(static_cast<std::int64_t>(cores), core::cpu_quota() / node.size());
  return {node.rank(), std::max(static_cast<int>(share), 1)};
}

}  // namespace crossfft::mpi
