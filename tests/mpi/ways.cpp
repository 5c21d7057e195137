// How the way of exchanging is settled, what it falls back to, and what it leaves behind.
#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#include <algorithm>
#include <numbers>
#include <sstream>

#include "tests/mpi/ranks.hpp"
#include "tests/support/files.hpp"

using namespace testing;
using cf::Memory;
using cf::mpi::Exchange;
using cf::mpi::Messages;
using cf::mpi::WithinNode;

namespace {

bool shm_is_full = false;
bool hides_cuda = false;
Index starts = 0, preparations = 0;

constexpr int side = 24;

cf::mpi::Plan<c128> plan_with(const Exchange& exchange, Memory memory, cf::Options options = {}) {
  options.policy = policy();
  options.memory = memory;
  return {MPI_COMM_WORLD,
          {.shape = {side, side, side}},
          {.transposed = cf::mpi::Transposed::output, .chunk_bytes = 16384, .exchange = exchange},
          options};
}

/// The spectrum of an impulse is a plane wave.
void check_works(const cf::mpi::Plan<c128>& plan, Memory memory) {
  const std::vector<Index> shape{side, side, side};
  std::vector<c128> impulse(plan.input_size());
  for_each_element(plan.input_box(), shape, [&](Index at, Index global) {
    if (global == ((side - 1) * side + 2) * side + 3) impulse[at] = 1;
  });
  cf::Buffer<c128> in(impulse.size(), memory, on_gpu() ? plan.device() : 0);
  cf::Buffer<c128> out(plan.output_size(), memory, on_gpu() ? plan.device() : 0);
  cf::copy(impulse, in);
  plan.execute(in, out);
  std::vector<c128> wave(out.size());
  cf::copy(out, wave);
  double error = 0;
  for_each_element(plan.output_box(), shape, [&](Index at, Index global) {
    const Index steps = global / side / side * (side - 1) + global / side * 2 + global * 3;
    const double angle = -2 * std::numbers::pi * static_cast<double>(steps % side) / side;
    error += std::abs(wave[at] - std::polar(1.0, angle));
  });
  CHECK(largest(error) < 1e-9);
}

void check_way(const cf::mpi::Plan<c128>& plan, Memory memory, WithinNode within,
               const std::string& words) {
  INFO(plan.exchange_reason());
  CHECK(plan.exchange().within_node == within);
  CHECK(plan.exchange_reason().find(words) != std::string::npos);
  check_works(plan, memory);
}

struct Mappings {
  Index count = 0, bytes = 0;
};

/// MPI's own included.
Mappings shared_memory() {
  std::istringstream maps(contents_of("/proc/self/maps"));
  Mappings all;
  for (std::string line; std::getline(maps, line);) {
    if (line.find(" rw-s ") == std::string::npos) continue;
    ++all.count;
    all.bytes +=
        std::stoll(line.substr(line.find('-') + 1), nullptr, 16) - std::stoll(line, nullptr, 16);
  }
  return all;
}

}  // namespace

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): glibc's are reserved
int statvfs(const char* path, struct statvfs* folder) noexcept {
  const int status =
      reinterpret_cast<decltype(&statvfs)>(dlsym(RTLD_NEXT, "statvfs64"))(path, folder);
  if (shm_is_full) folder->f_bavail = 1;
  return status;
}

// Simulated device memory is host memory, which any MPI can send.
// NOLINTNEXTLINE(readability-identifier-naming): MPI's name
extern "C" int MPIX_Query_cuda_support() {
  if (hides_cuda) return 0;
  if (is_simulated()) return 1;
  const auto ask = reinterpret_cast<int (*)()>(dlsym(RTLD_NEXT, "MPIX_Query_cuda_support"));
  return ask != nullptr ? ask() : 0;
}

bool testing::mpi_knows_cuda() { return MPIX_Query_cuda_support() != 0; }

int MPI_Start(MPI_Request* request) {
  ++starts;
  return PMPI_Start(request);
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): each MPI has its own
int MPI_Send_init(const void* data, int count, MPI_Datatype type, int peer, int tag, MPI_Comm ranks,
                  MPI_Request* request) {
  ++preparations;
  return PMPI_Send_init(data, count, type, peer, tag, ranks, request);
}

TEST_CASE("neighbours read each other's memory, and send no messages") {
  if (rank_count() == 1) return skip("it needs two ranks");
  const Index before = starts;
  check_way(plan_with({}, Memory::host), Memory::host, WithinNode::shared_memory, "host memory");
  if (on_gpu()) {
    check_way(plan_with({}, Memory::device), Memory::device, WithinNode::cuda_ipc, "on GPUs");
    check_works(plan_with({}, Memory::host), Memory::device);
    check_way(plan_with({WithinNode::shared_memory}, Memory::device), Memory::device,
              WithinNode::shared_memory, "within_node is named");
  }
  CHECK(starts == before);
}

TEST_CASE("messages between nodes are prepared with the plan") {
  if (rank_count() == 1) return skip("it needs two ranks");
  for (const int node_ranks : {1, rank_count() - 1}) {
    const Index earlier = preparations;
    const auto plan = plan_with({.node_ranks = node_ranks}, Memory::host);
    const Index prepared = preparations;
    const Index before = starts;
    check_way(plan, Memory::host,
              node_ranks == 1 ? WithinNode::messages : WithinNode::shared_memory, "");
    CHECK(plan.exchange().messages == Messages::host);
    CHECK(prepared > earlier);
    CHECK(preparations == prepared);
    CHECK(starts > before);
  }
}

TEST_CASE("device buffers go to an MPI that knows CUDA") {
  if (!on_gpu() || !mpi_knows_cuda()) return skip("it needs a GPU, and an MPI that knows CUDA");
  for (const int node_ranks : {1, 2}) {
    const auto plan = plan_with({.node_ranks = node_ranks}, Memory::device);
    CHECK(plan.exchange().messages == Messages::device);
    check_works(plan, Memory::device);
  }
  const auto staged = plan_with({WithinNode::messages, Messages::host}, Memory::device);
  CHECK(staged.exchange().messages == Messages::host);
  check_works(staged, Memory::device);
}

TEST_CASE("messages go through the host if any rank's MPI does not know CUDA") {
  if (!on_gpu()) return skip("it needs a GPU");
  hides_cuda = is_last();
  const auto plan = plan_with({.node_ranks = 1}, Memory::device);
  CHECK(plan.exchange().messages == Messages::host);
  check_way(plan, Memory::device, WithinNode::messages, "does not say that it knows CUDA");
  check_error(cf::Errc::unsupported, "does not know CUDA",
              [] { plan_with({.messages = Messages::device}, Memory::device); });
  hides_cuda = false;
}

TEST_CASE("a small /dev/shm leaves messages") {
  if (rank_count() == 1) return skip("it needs two ranks");
  shm_is_full = is_last();
  check_way(plan_with({}, Memory::host), Memory::host, WithinNode::messages,
            on_last("/dev/shm has only"));
  check_error(cf::Errc::out_of_memory, on_last("/dev/shm has only"),
              [] { plan_with({WithinNode::shared_memory}, Memory::host); });
  shm_is_full = false;
}

TEST_CASE("a window that a rank could not make or map leaves messages") {
  if (rank_count() == 1) return skip("it needs two ranks");
  setenv("OMPI_MCA_osc_sm_backing_directory", "/no/such/folder", 1);
  check_way(plan_with({}, Memory::host), Memory::host, WithinNode::messages,
            "/no/such/folder cannot");
  unsetenv("OMPI_MCA_osc_sm_backing_directory");

  if (sanitized || on_gpu()) return;  // which need address space of their own
  rlimit usual{};
  getrlimit(RLIMIT_AS, &usual);
  const rlimit tight{static_cast<rlim_t>(status_bytes("VmSize:")) + (6 << 20), usual.rlim_max};
  if (is_last()) setrlimit(RLIMIT_AS, &tight);
  const auto plan = plan_with({}, Memory::host, {.threads = 1});
  setrlimit(RLIMIT_AS, &usual);
  check_way(plan, Memory::host, WithinNode::messages, on_last("the limit on address space"));
}

TEST_CASE("a plan in place leaves the GPU room for its array") {
  if (rank_count() != 2 || !is_simulated()) return skip("it fills two simulated GPUs");
  constexpr Index share = Index{8} << 20;
  const cf::Buffer<std::byte> others(cf::gpu_info(0).memory - 2 * share, Memory::device,
                                     own_rank());
  const cf::mpi::Plan<c64> plan(MPI_COMM_WORLD, {.shape = {128, 128, 128}, .in_place = true},
                                {.transposed = cf::mpi::Transposed::output},
                                {.policy = policy(), .memory = Memory::device});
  CHECK(plan.exchange().within_node == WithinNode::shared_memory);
  CHECK(cf::Buffer<c64>(plan.input_size(), Memory::device, plan.device()).size() * 8 == share);
}

TEST_CASE("buffers on the GPU take at most half a share") {
  if (rank_count() == 1 || !is_simulated()) return skip("it measures simulated GPUs");
  const auto check = [](auto out, const cf::Transform& transform,
                        const cf::mpi::Distribution& how) {
    const Index before = shared_memory().bytes;
    const cf::mpi::Plan<c128, decltype(out)> plan(MPI_COMM_WORLD, transform, how,
                                                  {.policy = policy(), .memory = Memory::device});
    const auto whole = static_cast<double>(plan.input_size() * sizeof(c128) * rank_count());
    CHECK(static_cast<double>(shared_memory().bytes - before) / whole < 0.55);
  };
  check(0.0, {.shape = {256, 256, 256}}, {.transposed = cf::mpi::Transposed::input});
  const cf::Transform fields{.shape = {rank_count(), 128, 128, 128}, .axes = {1, 2, 3}};
  const cf::mpi::Box one_field{{own_rank(), 0, 0, 0}, {1, 128, 128, 128}};
  check(c128{}, fields, {.input_box = one_field});
  check(0.0, fields, {.output_box = one_field});
}

TEST_CASE("GPUs that cannot reach each other take the next way") {
  if (rank_count() == 1 || !is_simulated()) return skip("it needs two simulated GPUs");
  const Index before = shared_memory().count;
  if (is_last()) setenv("CROSSFFT_TEST_NO_PEER_ACCESS", "1", 1);
  const std::string why =
      "CUDA IPC could not be had: " + on_last("the simulated device has no peer");
  check_way(plan_with({}, Memory::device), Memory::device, WithinNode::messages, why);
  hides_cuda = true;
  check_way(plan_with({}, Memory::device), Memory::device, WithinNode::shared_memory, why);
  shm_is_full = true;
  check_way(plan_with({}, Memory::device), Memory::device, WithinNode::messages, "/dev/shm");
  check_error(cf::Errc::backend_failure, on_last("the simulated device has no peer"),
              [] { plan_with({WithinNode::cuda_ipc}, Memory::device); });
  hides_cuda = shm_is_full = false;
  unsetenv("CROSSFFT_TEST_NO_PEER_ACCESS");
  CHECK(shared_memory().count == before);
}

TEST_CASE("buffers that would break device_memory_limit go to the host") {
  if (rank_count() == 1 || !on_gpu()) return skip("it needs two ranks and a GPU");
  const cf::mpi::Plan<c128> plan(MPI_COMM_WORLD, {.shape = {side, side, side}, .in_place = true},
                                 {.transposed = cf::mpi::Transposed::output},
                                 {.policy = policy(),
                                  .memory = Memory::device,
                                  .device_memory_limit = 48 * side * side * side / rank_count()});
  CHECK(plan.exchange().within_node == WithinNode::shared_memory);
  CHECK(plan.exchange_reason().find("device_memory_limit") != std::string::npos);
}

TEST_CASE("a way that contradicts the data, or that ranks disagree on, is refused") {
  check_refused("within_node is cuda_ipc, but",
                [] { plan_with({WithinNode::cuda_ipc}, Memory::host); });
  check_refused("messages is device, but not",
                [] { plan_with({.messages = Messages::device}, Memory::host); });
  check_refused("whose buffers are on the host", [] {
    plan_with({WithinNode::shared_memory, Messages::device}, Memory::host);
  });
  check_refused("node_ranks is -1", [] { plan_with({.node_ranks = -1}, Memory::host); });
  if (rank_count() == 1) return;
  check_refused(on_last("within_node is messages"), [] {
    plan_with({is_last() ? WithinNode::messages : WithinNode::automatic}, Memory::host);
  });
}

TEST_CASE("plans leave no shared memory behind, even if their own error destroys them") {
  const auto make_both = [] {
    check_works(plan_with({}, Memory::host), Memory::host);
    if (on_gpu()) check_works(plan_with({}, Memory::device), Memory::device);
    check_refused("input holds 0", [] {
      const auto plan = plan_with({}, Memory::host);
      plan.inverse().execute(cf::View<c128>(), cf::View<c128>());
    });
  };
  make_both();  // CUDA and MPI keep mappings of their own
  const Index before = shared_memory().count;
  for (int i = 0; i < 3; ++i) make_both();
  CHECK(shared_memory().count == before);
}

TEST_CASE("a rank that its own exception unwinds does not wait for the others") {
  for (const Memory memory : {Memory::host, on_gpu() ? Memory::device : Memory::host}) {
    try {
      const auto plan = plan_with({}, memory);
      if (is_last()) throw std::runtime_error("the program's own");
      MPI_Barrier(MPI_COMM_WORLD);  // where the others would be when it aborts the job
    } catch (const std::runtime_error&) {
      MPI_Barrier(MPI_COMM_WORLD);
    }
    check_works(plan_with({}, memory), memory);
  }
}
