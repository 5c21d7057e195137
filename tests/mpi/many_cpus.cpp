// A kernel with more possible CPUs than a cpu_set_t holds.
#include <dlfcn.h>
#include <sched.h>

#include <atomic>

#include "tests/mpi/ranks.hpp"

using namespace testing;

namespace {

constexpr int first_core = 2000;
constexpr int core_count = 8;
std::atomic<bool> has_many_cpus{false};

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
int sched_getaffinity(pid_t thread, std::size_t bytes, cpu_set_t* mask) noexcept {
  if (!has_many_cpus) {
    return reinterpret_cast<decltype(&sched_getaffinity)>(dlsym(RTLD_NEXT, "sched_getaffinity"))(
        thread, bytes, mask);
  }
  if (bytes < CPU_ALLOC_SIZE(first_core + core_count)) return errno = EINVAL, -1;
  CPU_ZERO_S(bytes, mask);
  for (int core = 0; core < core_count; ++core) CPU_SET_S(first_core + core, bytes, mask);
  return 0;
}

TEST_CASE("a rank has its share of the cores on a machine with more than 1024") {
  if (on_gpu()) return skip("it counts the CPU's threads");
  has_many_cpus = true;
  const int cores = cf::cpu_count();  // fewer under a quota
  const cf::mpi::Plan<c64> plan(MPI_COMM_WORLD, {.shape = {256, 256, 128}}, {},
                                {.policy = cf::Policy::cpu()});
  has_many_cpus = false;
  CHECK(cores <= core_count);
  CHECK(plan.decision().threads == std::max(cores / rank_count(), 1));
}
