// Transforms that the GPU cannot hold, or shares with the CPU, as the policies route them.

#include "dispatch/backends.hpp"
#include "tests/support/checked_plan.hpp"
#include "tests/support/instrumented.hpp"

using namespace testing;
using cf::Memory;
using cf::dispatch::RouteKind;

namespace {

constexpr Index little_memory = 24 << 10;

void verify_within_limit(Case c, RouteKind expected) {
  c.policy = cf::Policy::gpu();
  c.target.choice.kind = expected;
  c.device_memory_limit = little_memory;
  const Index before = instruments().device_bytes;
  const CheckedPlan checked(c);
  CHECK(instruments().device_bytes - before <= little_memory);
  checked.verify();
}

}  // namespace

TEST_SUITE_BEGIN("device");

TEST_CASE("a transform larger than device_memory_limit goes in passes") {
  for (const Memory memory : {Memory::host, Memory::pinned}) {
    const Target target{{}, memory, memory};
    for (const cf::Extents& shape :
         {cf::Extents{24, 20, 32}, cf::Extents{120, 130}, cf::Extents{16384}, cf::Extents{10125},
          cf::Extents{2, 8000}}) {
      const bool in_place = (memory == Memory::host) == (shape.size() == 2);
      verify_within_limit(
          case_of<c64>({.shape = shape, .direction = cf::Direction::inverse, .in_place = in_place},
                       target),
          RouteKind::out_of_core);
      verify_within_limit(case_of<double, c128>({.shape = shape, .in_place = !in_place}, target),
                          RouteKind::out_of_core);
      verify_within_limit(case_of<c64, float>({.shape = shape, .in_place = in_place}, target),
                          RouteKind::out_of_core);
    }
    verify_within_limit(case_of<c128>({.shape = {3, 16384}, .axes = {1}}, target),
                        RouteKind::out_of_core);
    verify_within_limit(case_of<float>({.shape = {128, 128}, .kind = cf::Kind::dct2}, target),
                        RouteKind::out_of_core);
  }
}

TEST_CASE("what cannot be split is refused under Policy::gpu(), and otherwise runs on the CPU") {
  const cf::Transform prime{.shape = {1000003}};
  constexpr Index room = 6 << 20;
  check_error(cf::Errc::out_of_memory, "where it may have 6 MiB", [&] {
    cf::Plan<c64>(prime, {.policy = cf::Policy::gpu(), .device_memory_limit = room});
  });
  CHECK(cf::decide<c64>(prime, {.policy = cf::Policy::by_size(), .device_memory_limit = room})
            .route == "cpu");
  CHECK(cf::decide<c64>({.shape = {1000000}},
                        {.policy = cf::Policy::by_size(), .device_memory_limit = room})
            .route == "out_of_core");
  CHECK(cf::decide<c64>({.shape = {1000000}},
                        {.policy = cf::Policy::by_size(), .device_memory_limit = little_memory})
            .route == "cpu");
}

TEST_CASE("a GPU that turns out too small while planning is used in passes") {
  Case c = case_of<c64>({.shape = {32, 32, 32}}, {{RouteKind::out_of_core}});
  c.policy = cf::Policy::gpu();
  instruments().device_capacity = instruments().device_bytes + (200 << 10);
  CHECK_NOTHROW(CheckedPlan(c).verify());
  instruments().device_capacity = 0;
}

TEST_CASE("deciding asks how much memory is free, as planning does") {
  if (subject() == Subject::gpu) return skip("it fills the device");
  cf::core::Device& device = cf::dispatch::platform().device(0);
  const cf::Transform cube{.shape = {128, 128, 128}};
  const cf::Options on_gpu{.policy = cf::Policy::gpu()};
  CHECK(cf::decide<c64>(cube, on_gpu).route == "staged");
  const cf::Buffer<std::byte> most(device.free_memory() - (12 << 20), cf::Memory::device);
  CHECK(cf::decide<c64>(cube, on_gpu).route == "out_of_core");
  CHECK(cf::Plan<c64>(cube, on_gpu).decision().route == "out_of_core");
  CHECK(cf::decide<c64>({.shape = {1000003}}, {.policy = cf::Policy::by_size()}).route == "cpu");

  const cf::Buffer<std::byte> rest(device.free_memory(), cf::Memory::device);
  const cf::Workspace workspace;
  CHECK(cf::decide<c64>(cube, {.policy = cf::Policy::by_size(), .workspace = workspace}).route ==
        "cpu");
}

TEST_CASE("a transform that is larger than this host's memory can still be explained") {
  const cf::Transform cube{.shape = {16384, 16384, 16384}};
  CHECK(cf::decide<c64>(cube, {.policy = cf::Policy::gpu()}).route == "out_of_core");
  CHECK(cf::decide<c64>(cube, {.policy = cf::Policy::by_size()}).route == "out_of_core");
}

TEST_CASE("deciding gives a plan's decision where only building the route shows what fits") {
  const auto outcome = [](const std::function<cf::Decision()>& decide) -> std::string {
    try {
      const cf::Decision decision = decide();
      return decision.route + ": " + decision.reason;
    } catch (const cf::Error& error) {
      return error.what();
    }
  };
  // There is room for the two sides of one, but not for a work area, or for all that interfere.
  const cf::Transform long_one{.shape = {1200000}, .kind = cf::Kind::dct2};
  const cf::Transform interfering{.shape = {16384, 256},
                                  .axes = {1},
                                  .in_strides = {1, 16384},
                                  .in_place = true,
                                  .kind = cf::Kind::dct2};
  const auto check = [&](const cf::Transform& transform, const cf::Policy& policy,
                         const char* start) {
    const cf::Options options{.policy = policy, .device_memory_limit = 10 << 20};
    const std::string planned =
        outcome([&] { return cf::Plan<float>(transform, options).decision(); });
    CHECK(outcome([&] { return cf::decide<float>(transform, options); }) == planned);
    CHECK_MESSAGE(planned.starts_with(start), planned);
  };
  check(long_one, cf::Policy::gpu(), "crossfft: the transform needs");
  check(long_one, cf::Policy::by_size(), "cpu: ");
  check(interfering, cf::Policy::gpu(), "out_of_core: ");
}

TEST_CASE("a custom policy that chooses both shares a batch") {
  const cf::Policy both =
      cf::Policy::custom([](const cf::Request& /*request*/) { return cf::Backend::both; });
  for (const Memory memory : {Memory::host, Memory::pinned}) {
    for (const Index batch : {2, 7, 600}) {
      Case c = case_of<float, c64>({.shape = {batch, 45}, .axes = {1}},
                                   {{RouteKind::shared}, memory, memory});
      c.policy = both;
      c.on_stream = batch == 7;
      const CheckedPlan checked(c);
      checked.verify();
      const bool repeats_its_bits =
          checked.compute(checked.noise(1)).values == checked.compute(checked.noise(1)).values;
      CHECK(repeats_its_bits);
    }
  }
  CHECK(cf::decide<c64>({.shape = {64}}, {.policy = both}).backend == cf::Backend::gpu);
}

TEST_SUITE_END();
