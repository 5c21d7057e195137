// What ranks know of each other, share, and do when one of them fails.
#include <sched.h>

#include "core/system/limits.hpp"
#include "tests/mpi/ranks.hpp"
#include "tests/support/files.hpp"

using namespace testing;
using cf::mpi::Decomposition;
using cf::mpi::Distribution;
using cf::mpi::Transposed;
using Plan = cf::mpi::Plan<c64>;

namespace {

const cf::Transform cube{.shape = {8, 8, 8}};

Plan plan_of(const cf::Transform& transform, const Distribution& distribution = {}) {
  return {MPI_COMM_WORLD, transform, distribution, {.policy = policy()}};
}

}  // namespace

TEST_CASE("every rank knows every box, and a transposed side has its first axis whole") {
  const Plan plan = plan_of({.shape = {5, 7, 3}}, {Decomposition::slabs, Transposed::output});
  Index planes = 0;
  Index rows = 0;
  for (int rank = 0; rank < rank_count(); ++rank) {
    const cf::mpi::Box in = plan.input_box(rank);
    const cf::mpi::Box out = plan.output_box(rank);
    CHECK(in.start == cf::Extents{planes, 0, 0});
    CHECK(out.start == cf::Extents{0, rows, 0});
    CHECK(out.strides == cf::Extents{3 * out.shape[1], 3, 1});
    CHECK(out.count() == 15 * out.shape[1]);
    CHECK(std::abs(in.shape[0] * rank_count() - 5) < rank_count());
    planes += in.shape[0];
    rows += out.shape[1];
  }
  CHECK(planes == 5);
  CHECK(rows == 7);
  CHECK(plan.input_box().shape == plan.input_box(own_rank()).shape);
  check_refused("rank is 99", [&] { plan.input_box(99); });
}

TEST_CASE("slabs are chosen until too many ranks would hold nothing") {
  const bool is_composite = rank_count() > 2 && rank_count() % 2 == 0;
  CHECK(plan_of({.shape = {24, 24, 4}}).grid() == cf::Extents{rank_count(), 1});
  CHECK((plan_of({.shape = {1, 24, 4}}).grid()[1] > 1) == is_composite);
  CHECK((plan_of({.shape = {24, 24, 4}}, {Decomposition::pencils}).grid()[1] > 1) == is_composite);
}

TEST_CASE("plans work on any communicator, and may outlive it") {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, own_rank() % 2, -own_rank(), &half);
  const int length = 3 + own_rank() % 2;
  const Plan plan(half, {.shape = {4, length}}, {}, {.policy = policy()});
  MPI_Comm_free(&half);
  std::vector<c64> bins(plan.output_size());
  plan.execute(std::vector<c64>(plan.input_size(), 1), bins);
  const bool holds_first = plan.output_box().start[0] == 0;
  for (std::size_t i = 0; i < bins.size(); ++i) {
    CHECK(std::abs(bins[i] - c64(holds_first && i == 0 ? 4.0F * static_cast<float>(length) : 0)) <
          1e-5);
  }
  check_refused("MPI_COMM_NULL", [] { Plan(MPI_COMM_NULL, cube); });
}

TEST_CASE("arguments that differ between ranks throw on all of them") {
  if (rank_count() == 1) return skip("it needs two ranks");
  const auto refused = [](const std::string& words, const cf::Transform& t,
                          const Distribution& d = {}) {
    check_refused(on_last(words), [&] { is_last() ? plan_of(t, d) : plan_of(cube); });
  };
  refused("shape is {8, 8}, but on rank 0 it is {8, 8, 8}", {.shape = {8, 8}});
  refused("direction is inverse", {.shape = cube.shape, .direction = cf::Direction::inverse});
  refused("the count of axes is 2", {.shape = cube.shape, .axes = {1, 2}});
  refused("norm is ortho", {.shape = cube.shape, .norm = cf::Norm::ortho});
  refused("in_place is true", {.shape = cube.shape, .in_place = true});
  refused("transposed is output", cube, {.transposed = Transposed::output});
  refused("chunk_bytes is 64", cube, {.chunk_bytes = 64});
  check_refused(on_last("the plan's type is complex double"), [] {
    if (is_last()) cf::mpi::Plan<c128>(MPI_COMM_WORLD, cube);
    if (!is_last()) plan_of(cube);
  });
}

TEST_CASE("what is wrong everywhere is named") {
  const auto unsupported = [](const std::string& words, const cf::Transform& t) {
    check_error(cf::Errc::unsupported, words, [&] { plan_of(t); });
  };
  unsupported("has rank 1", {.shape = {8}});
  unsupported("along all axes", {.shape = {8, 8}, .axes = {1}});
  unsupported("has rank 4", {.shape = {2, 8, 8, 8}});
  unsupported("after a leading batch axis", {.shape = {8, 8, 2}, .axes = {0, 1}});
  unsupported("after a leading batch axis", {.shape = {2, 2, 8, 8}, .axes = {2, 3}});
  unsupported("in_strides", {.shape = {8, 8}, .in_strides = {9, 1}});
  unsupported("in_weights",
              {.shape = {8, 8}, .in_weights = cf::Weights::array(std::vector<float>(64))});
  check_refused("length 0", [] { plan_of({.shape = {8, 0}}); });
  check_refused("whose product is", [] { plan_of(cube, {.grid = {rank_count(), 2}}); });
  check_refused("only the bins", [] {
    cf::mpi::Plan<float, c64>(MPI_COMM_WORLD, cube, {.transposed = Transposed::input});
  });

  check_refused("the plan is empty", [] { Plan().input_size(); });
}

TEST_CASE("a plan that cannot fit is refused, even if each rank's part alone would") {
  const auto refused = [](const std::string& place, Index capacity, cf::Memory memory) {
    const Index planes = capacity / 8 / (1 << 20) * 3 / 5;  // for each of the two sides
    check_error(cf::Errc::out_of_memory, place, [&] {
      Plan(MPI_COMM_WORLD, {.shape = {planes, 1024, 1024}}, {},
           {.policy = on_gpu() ? cf::Policy::gpu(0) : policy(), .memory = memory});
    });
  };
  refused("but this node has", cf::core::memory_limits().total, cf::Memory::host);
  if (on_gpu()) refused("but this GPU has", cf::gpu_info(0).memory, cf::Memory::device);
  check_error(cf::Errc::out_of_memory, "", [] { plan_of({.shape = {64, 1 << 20, 1 << 20}}); });
}

TEST_CASE("one rank's failure to plan throws on all of them") {
  const auto with = [](const cf::Options& last) {
    Plan(MPI_COMM_WORLD, cube, {}, is_last() ? last : cf::Options{.policy = policy()});
  };
  check_error(cf::Errc::no_device, on_last(""), [&] { with({.policy = cf::Policy::gpu(99)}); });
  check_refused(on_last("threads is -1"), [&] { with({.threads = -1}); });
  for (const int calls : {1, 2}) {
    int asked = 0;
    check_error(cf::Errc::backend_failure, on_last("no more"), [&] {
      with({.policy = cf::Policy::custom([&](const cf::Request&) {
              if (++asked == calls) throw std::runtime_error("no more");
              return cf::Backend::cpu;
            })});
    });
  }
}

TEST_CASE("one rank's bad views throw on all of them, and the plan still works") {
  const Plan plan = plan_of(cube);
  std::vector<c64> ones(plan.input_size(), 1);
  std::vector<c64> bins(plan.output_size(), 7);
  const cf::View<c64> out(bins);
  check_refused(on_last("output holds 1 "),
                [&] { plan.execute(ones, is_last() ? out.subview(0, 1) : out); });
  check_refused(on_last("input and output overlap"),
                [&] { plan.execute(ones, is_last() ? ones : bins); });
  check_refused("in_place is not set", [&] { plan.execute(ones); });
  if (on_gpu()) {
    cf::Buffer<c64> far(bins.size(), cf::Memory::device, plan.device());
    check_refused(on_last("output"), [&] {
      plan.execute(ones, is_last() ? cf::on_host(far.data(), far.size()) : out);
    });
    check_refused(on_last("input"), [&] {
      plan.execute(is_last() ? cf::on_pinned(ones.data(), ones.size()) : cf::View<c64>(ones), bins);
    });
  }
  CHECK(bins.front() == c64(7));
  plan.execute(ones, bins);
  CHECK(bins.front() == c64(own_rank() == 0 ? 512 : 0));
}

TEST_CASE("a failure after the exchanges have begun throws on every rank") {
  if (!on_gpu()) return skip("it needs a GPU");
  const Plan plan = plan_of({.shape = {8, 64, 64}});
  const std::vector<c64> ones(plan.input_size(), 1);
  cf::Buffer<c64> bins(plan.output_size());
  const cf::Pinned start(bins.view().subview(0, 512));  // the rest is not what it claims
  check_refused(on_last("output"), [&] {
    plan.execute(ones, is_last() ? cf::on_pinned(bins.data(), bins.size()) : bins.view());
  });
}

TEST_CASE("ranks on a node share its cores and take its GPUs in turn") {
  const Plan plan = plan_of({.shape = {128, 128, 128}});
  cpu_set_t cores;
  sched_getaffinity(0, sizeof(cores), &cores);
  MPI_Allreduce(MPI_IN_PLACE, &cores, sizeof(cores), MPI_BYTE, MPI_BOR, MPI_COMM_WORLD);
  int threads = plan.decision().threads;
  MPI_Allreduce(MPI_IN_PLACE, &threads, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  CHECK(threads <= std::max(CPU_COUNT(&cores), rank_count()));
  if (on_gpu()) CHECK(plan.device() == own_rank() % cf::gpu_count());
}

TEST_CASE("a rank needs less than three times its share, with its input and output") {
  if (sanitized || on_gpu()) return skip("it watches the plain CPU's memory");
  if (rank_count() == 1) return skip("one rank runs an ordinary plan");
  const auto check = [](auto in, auto out, const Distribution& distribution,
                        const cf::Extents& shape = {192, 192, 384}) {
    std::ofstream("/proc/self/clear_refs") << "5";  // resets the peak
    const double before = status_bytes("VmRSS:");
    if (largest(status_bytes("VmHWM:") / before) > 1.05) return skip("the peak cannot be reset");
    const cf::mpi::Plan<decltype(in), decltype(out)> plan(MPI_COMM_WORLD, {.shape = shape},
                                                          distribution, {.policy = policy()});
    cf::Buffer<decltype(in)> input(plan.input_size());
    cf::Buffer<decltype(out)> output(plan.output_size());
    std::fill(input.begin(), input.end(), 1);
    plan.execute(input, output);
    const auto share = static_cast<double>(input.size() * sizeof(in));
    CHECK(largest((status_bytes("VmHWM:") - before) / share) < 3);
  };
  check(c64{}, c64{}, {});
  check(c128{}, 0.0, {});
  check(c64{}, c64{}, {Decomposition::slabs, Transposed::input}, {2048, rank_count(), 2048});
  check(c128{}, 0.0, {Decomposition::pencils, Transposed::input});
  check(c64{}, c64{}, {.exchange = {.node_ranks = 1}});
  const auto part_of_rows = [](Index length) {
    const Index start = length * own_rank() / rank_count();
    return cf::mpi::Box{{0, 0, start},
                        {192, 192, length * (own_rank() + 1) / rank_count() - start}};
  };
  check(c128{}, 0.0,
        {.input_box = part_of_rows(193),
         .output_box = part_of_rows(384),
         .exchange = {.node_ranks = 2}});
}
