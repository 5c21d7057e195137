// Counts that MPI's own arguments cannot hold.
#include <numbers>

#include "interop/mpi/messages.hpp"
#include "tests/mpi/ranks.hpp"

using namespace testing;

TEST_CASE("one message may hold more than 2^31 elements") {
  if (rank_count() != 2 || on_gpu() || sanitized) return skip("it runs once, on two plain ranks");
  constexpr Index count = (Index{1} << 31) + 4099;
  constexpr Index step = count / 1000;
  const bool sends = own_rank() == 0;
  cf::Buffer<std::byte> memory(count);
  std::byte* const data = memory.data();
  const auto mark = [](Index i) { return static_cast<std::byte>(i % 251 + 1); };
  for (Index i = count - 1; i >= 0; i -= step) data[i] = sends ? mark(i) : std::byte{};

  const auto ranks = cf::mpi::Group::copy_of(MPI_COMM_WORLD);
  cf::mpi::Requests requests(ranks);
  cf::mpi::Batch batch = requests.prepare({{sends, 1 - own_rank(), 0, {&data, 0}, count}});
  batch.start();
  batch.wait();
  int wrong = 0;
  for (Index i = count - 1; i >= 0; i -= step) wrong += data[i] == mark(i) ? 0 : 1;
  CHECK(largest(wrong) == 0);
}

TEST_CASE("a rank may hold more than 2^31 elements") {
  if (setting("CROSSFFT_TEST_HUGE", 0) == 0 || rank_count() != 2 || on_gpu()) {
    return skip("it needs CROSSFFT_TEST_HUGE=1, two CPU ranks and 18 GB");
  }
  // A DCT-II's elements are the smallest. That of a constant has one value that is not 0.
  const cf::Transform t{.shape = {2048, 2048, 1030},
                        .norm = cf::Norm::forward,
                        .in_place = true,
                        .kind = cf::Kind::dct2};
  const cf::mpi::Plan<float> plan(MPI_COMM_WORLD, t, {}, {.policy = policy()});
  cf::Buffer<float> data(plan.input_size());
  std::fill(data.begin(), data.end(), own_rank() == 0 ? 1 : 3);
  plan.execute(data);
  double error = 0;
  constexpr Index plane = 2048 * 1030;
  for (Index i = 0; i < plan.output_box().shape[0]; ++i) {
    const auto k = static_cast<double>(plan.output_box().start[0] + i);
    const double step =
        -std::sin(std::numbers::pi * k / 2) / (2048 * std::sin(std::numbers::pi * k / 4096));
    data[i * plane] -= static_cast<float>(k == 0 ? 2 : step);
  }
  for (const float rest : data) error += rest * rest;
  CHECK(largest(error) < 1e-9);
}
