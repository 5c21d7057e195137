#include "interop/mpi/node.hpp"

#include "core/system/affinity.hpp"
#include "core/system/limits.hpp"

namespace crossfft::mpi {

namespace {

int share_of_cores(const Group& node) {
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
  return std::max(static_cast<int>(share), 1);
}

}  // namespace

Ranks::Ranks(MPI_Comm communicator, Index node_ranks)
    : all(Group::copy_of(communicator)),
      node(all.node()),
      near(node.split(node_ranks > 0 ? node.rank() / node_ranks : 0)),
      neighbours(near.gather(all.rank())),
      cores(share_of_cores(node)) {}

void Ranks::require_room(const Needs& own, core::Device* gpu, const char* what,
                         bool beside_others) const {
  core::GpuIdentity identity;
  all.together([&] {
    if (own.device_bytes == 0) return;
    const core::DeviceScope scope(*gpu);
    identity = gpu->identity();
    if (beside_others) identity.memory_bytes = gpu->free_memory();
  });
  // Doubles, since the sums of absurd sizes would overflow.
  double on_node = 0;
  double on_gpu = 0;
  int gpu_users = 0;
  struct Claim {
    Needs needs;
    core::GpuIdentity gpu;
  };
  for (const auto& [needs, theirs] : node.gather(Claim{own, identity})) {
    on_node += static_cast<double>(needs.host_bytes);
    if (needs.device_bytes == 0 || theirs.uuid != identity.uuid) continue;
    on_gpu += static_cast<double>(needs.device_bytes);
    ++gpu_users;
  }
  all.together([&] {
    const auto require = [&](double bytes, int users, const char* place, Index capacity) {
      if (bytes <= static_cast<double>(capacity)) return;
      core::fail(Errc::out_of_memory, what, " take ",
                 core::bytes_text(static_cast<Index>(std::min(bytes, 0x1p62))),
                 users == 1 ? "" : core::text(" for ", users, " ranks"), ", but ", place,
                 core::bytes_text(capacity));
    };
    require(on_gpu, gpu_users, beside_others ? "what is free on this GPU is " : "this GPU has ",
            identity.memory_bytes);
    if (on_node < 64 * core::MiB) return;  // not worth asking the kernel
    require(on_node, node.size(), "this node has ", core::memory_limits().total);
    require(static_cast<double>(own.host_bytes), 1, "this process can have ",
            core::host_capacity());
  });
}

}  // namespace crossfft::mpi
