// Containers, from the files that their kernels would show.
#include "core/system/limits.hpp"

#include "core/system/host.hpp"
#include "tests/support/check.hpp"
#include "tests/support/files.hpp"

using namespace testing;
using cf::core::cpu_quota;
using cf::core::memory_limits;

namespace {

constexpr std::int64_t MiB = 1 << 20;

/// A machine with 64 GiB, half of it available, in which the process has those cgroups.
class Container {
 public:
  explicit Container(const std::string& groups, int swap_kilobytes = 0) : root_(folder_ / "") {
    const std::string swap = std::to_string(swap_kilobytes) + " kB\n";
    write("proc/self/cgroup", groups);
    write("proc/meminfo",
          "MemTotal:  67108864 kB\nMemAvailable:  33554432 kB\nHugePages_Free: 0\n"
          "SwapTotal: " +
              swap + "SwapFree: " + swap);
    cf::core::read_limits_under(root_.c_str());
  }
  Container(const Container&) = delete;
  Container& operator=(const Container&) = delete;
  ~Container() { cf::core::read_limits_under(""); }

  void set(const std::string& file, const std::string& text) const {
    write("sys/fs/cgroup/" + file, text + '\n');
  }
  void set(const std::string& file, std::int64_t number) const {
    set(file, std::to_string(number));
  }

 private:
  void write(const std::string& path, const std::string& text) const {
    std::filesystem::create_directories(std::filesystem::path(folder_ / path).parent_path());
    folder_.write(path, text);
  }

  Folder folder_;
  std::string root_;
};

}  // namespace

TEST_SUITE_BEGIN("once");

TEST_CASE("the tightest of a cgroup and its parents holds, and cached files are free") {
  const Container container("0::/job/task\n");
  container.set("job/task/memory.max", "max");
  container.set("job/task/cpu.max", "max 100000");
  CHECK(memory_limits().total == 65536 * MiB);
  CHECK(memory_limits().available == 32768 * MiB);
  CHECK(cpu_quota() > 8192);

  container.set("job/memory.max", 1000 * MiB);
  container.set("job/memory.current", 900 * MiB);
  container.set("job/memory.stat",
                "anon 1\nslab_reclaimable 1048576\ninactive_file 2097152\nactive_file 1048576");
  container.set("job/cpu.max", "250000 100000");
  CHECK(memory_limits().total == 1000 * MiB);
  CHECK(memory_limits().available == 104 * MiB);
  CHECK(cpu_quota() == 3);

  container.set("job/task/memory.max", 500 * MiB);
  container.set("job/task/memory.current", 501 * MiB);
  CHECK(memory_limits().available == 0);
}

TEST_CASE("the first hierarchy is read too, also where the container sees only its own group") {
  const Container container("5:cpuset:/other\n4:cpu,cpuacct:/docker/1\n3:memory:/docker/1\n0::/\n");
  container.set("cpu/other/cpu.cfs_quota_us", 100);
  container.set("cpu/other/cpu.cfs_period_us", 100000);
  container.set("cpu/cpu.cfs_quota_us", -1);
  container.set("cpu/cpu.cfs_period_us", 100000);
  container.set("memory/memory.limit_in_bytes", "9223372036854771712");
  CHECK(cpu_quota() > 8192);
  CHECK(memory_limits().available == 32768 * MiB);

  container.set("cpu/cpu.cfs_quota_us", 400000);
  container.set("memory/memory.limit_in_bytes", 1000 * MiB);
  container.set("memory/memory.usage_in_bytes", 900 * MiB);
  container.set("memory/memory.stat", "active_file 0\ntotal_active_file 2097152");
  CHECK(cpu_quota() == 4);
  CHECK(memory_limits().available == 102 * MiB);
}

TEST_CASE("swap counts as far as the cgroup may use it") {
  const Container container("3:memory:/\n0::/\n", 1024 * 1024);
  container.set("memory.max", 100 * MiB);
  CHECK(memory_limits().available == 1124 * MiB);
  container.set("memory.swap.max", 50 * MiB);
  container.set("memory.swap.current", 20 * MiB);
  CHECK(memory_limits().available == 130 * MiB);
  container.set("memory/memory.memsw.limit_in_bytes", 110 * MiB);
  CHECK(memory_limits().available == 110 * MiB);
}

TEST_CASE("a nearly full container refuses a plan, and a quota limits its threads") {
  const Container container("0::/\n");
  const auto plan = [] { cf::Plan<c128>({.shape = {100003}}, {.policy = cf::Policy::cpu()}); };
  container.set("memory.max", 8192 * MiB);
  container.set("memory.current", 8000 * MiB);
  CHECK_NOTHROW(plan());
  container.set("memory.current", 8190 * MiB);
  check_error(cf::Errc::out_of_memory, "more than this process can get", plan);

  container.set("cpu.max", "50000 100000");
  CHECK(succeeds_in_child([] { return cf::cpu_count() == 1; }));
}

TEST_CASE("a margin of address space, which is never touched, does not count against a container") {
  const Container container("0::/\n");
  container.set("memory.max", 100 * MiB);
  CHECK_NOTHROW(cf::core::require_host_memory(50 * MiB, "this", 200 * MiB));
  check_error(cf::Errc::out_of_memory, "more than this process can get",
              [] { cf::core::require_host_memory(0, "this", std::int64_t{1} << 58); });
}

TEST_SUITE_END();
