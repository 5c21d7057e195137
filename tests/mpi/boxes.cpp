// The caller's own boxes: what a plan says of them, and those that it refuses.
#include "tests/mpi/ranks.hpp"

using namespace testing;
using cf::mpi::Box;

namespace {

/// Two planes for each rank.
cf::Transform stack() { return {.shape = {2 * rank_count(), 4, 6}}; }
Box own_planes() { return {{2 * own_rank(), 0, 0}, {2, 4, 6}}; }

}  // namespace

TEST_CASE("a plan gives back the caller's boxes, and its inverse swaps them") {
  Box ghosted = own_planes();
  ghosted.strides = {60, 10, 1};
  const Box backwards{{2 * (rank_count() - 1 - own_rank()), 0, 0}, {2, 4, 4}};
  const cf::mpi::Plan<float, c64> plan(MPI_COMM_WORLD, stack(),
                                       {.input_box = ghosted, .output_box = backwards},
                                       {.policy = policy()});
  CHECK(plan.input_box().strides == ghosted.strides);
  CHECK(plan.input_size() == 60 + 30 + 6);
  CHECK(plan.output_box().strides == cf::Extents{16, 4, 1});
  CHECK(plan.output_box(rank_count() - 1).start == cf::Extents{0, 0, 0});
  const auto inverse = plan.inverse();
  CHECK(inverse.input_box().start == backwards.start);
  CHECK(inverse.output_box().strides == ghosted.strides);
}

TEST_CASE("a batch of no fields does nothing") {
  const cf::mpi::Plan<float, c64> plan(MPI_COMM_WORLD, {.shape = {0, 8, 8, 8}, .axes = {1, 2, 3}},
                                       {}, {.policy = policy()});
  CHECK(plan.input_size() + plan.output_size() + plan.step_count() == 0);
  plan.execute(cf::View<float>(), cf::View<c64>());
}

TEST_CASE("one rank's wrong box is refused on all of them") {
  const auto refused = [](const std::string& words, const std::function<void(Box&)>& spoil) {
    Box box = own_planes();
    if (is_last()) spoil(box);
    for (const bool input : {true, false}) {
      cf::mpi::Distribution distribution;
      (input ? distribution.input_box : distribution.output_box) = box;
      check_refused(words, [&] {
        cf::mpi::Plan<c64>(MPI_COMM_WORLD, stack(), distribution, {.policy = policy()});
      });
    }
  };
  const std::string first = std::to_string(2 * rank_count() - 2);
  refused("holds the element {" + first + ", 3, 0}; the boxes leave a hole of 12 ",
          [](Box& box) { box.shape[1] = 3; });
  refused("holds the element {" + first + ", 0, 0}", [](Box& box) { box.shape[2] = 0; });
  refused("but axis 2 has 6 elements", [](Box& box) { box.start[2] = 1; });
  refused("but axis 1 has 4 elements", [](Box& box) { box.start[1] = -1; });
  refused("but axis 1 has 4 elements", [](Box& box) { box.shape[1] = -1; });
  refused("but axis 2 has 6 elements", [](Box& box) { box.start[2] = box.shape[2] = INT64_MAX; });
  refused("but the array has 3 axes", [](Box& box) { box.start.pop_back(); });
  refused("but the array has 3 axes", [](Box& box) { box.strides = {1}; });
  refused("step over the faster axes", [](Box& box) { box.strides = {24, 5, 1}; });
  refused("must be positive", [](Box& box) { box.strides = {24, 6, -1}; });
  refused("overflow", [](Box& box) { box.strides = {INT64_MAX, 6, 1}; });
  if (rank_count() == 1) return;
  // As many elements as the array has, so a count alone would pass.
  refused("overlaps that of rank " + std::to_string(rank_count() - 2) +
              ": both hold the element {" + std::to_string(2 * rank_count() - 3) + ", 0, 0}",
          [](Box& box) { --box.start[0]; });
}

TEST_CASE("boxes that contradict the rest of a plan are refused") {
  check_refused("but axis 2 has 4 bins", [] {
    cf::mpi::Plan<float, c64>(MPI_COMM_WORLD, stack(), {.output_box = own_planes()});
  });
  check_refused("transposed names the output, whose boxes are given", [] {
    cf::mpi::Plan<c64>(MPI_COMM_WORLD, stack(),
                       {.transposed = cf::mpi::Transposed::output, .output_box = own_planes()});
  });
  if (rank_count() == 1) return;
  check_refused(on_last("input_box is given, but on rank 0 it is left out"), [] {
    cf::mpi::Plan<c64>(MPI_COMM_WORLD, stack(),
                       {.input_box = is_last() ? std::optional(own_planes()) : std::nullopt});
  });
}
