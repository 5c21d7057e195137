#include "routes/sizes.hpp"
#include "tests/support/checked_plan.hpp"
#include "tests/support/instrumented.hpp"

using namespace testing;
using cf::Errc;
using cf::Memory;
using cf::dispatch::RouteKind;

TEST_CASE("a plan repeats its bits, and makes nothing once it has run") {
  everywhere([](Element real, Element complex, const Target& target) {
    const CheckedPlan checked({complex, real, {.shape = {37, 6, 90}, .axes = {1, 2}}, target});
    const Values input = checked.noise(1);
    const Values first = checked.compute(input).values;
    const Index own_buffers = 2;
    const Index before = instruments().made;
    const bool same = checked.compute(input).values == first;
    CHECK(same);
    CHECK(instruments().made - before == (target.in == Memory::host ? 0 : own_buffers));
  });
}

TEST_CASE("channels of one array may be input and output") {
  on_every_target([](const Target& target) {
    std::vector<c64> channels(32, 7);
    for (std::size_t j = 0; j < 16; ++j) channels[2 * j] = 1;
    auto data = placed(channels, target.in);
    const cf::Plan<c64> plan({.shape = {16}, .in_strides = {2}, .out_strides = {2}},
                             target.options());
    plan.execute(data.view(), data.view().subview(1));
    for (std::size_t j = 0; j < 16; ++j) channels[2 * j + 1] = j == 0 ? 16 : 0;
    CHECK(fetched(data) == channels);
  });
}

TEST_SUITE_BEGIN("device");

TEST_CASE("a view whose memory is not what it claims is refused, and nothing is written") {
  const cf::Plan<c64> plan({.shape = {64}}, {.policy = cf::Policy::gpu()});
  for (const Memory real : {Memory::host, Memory::pinned, Memory::device}) {
    for (const Memory claimed : {Memory::host, Memory::pinned, Memory::device}) {
      if (claimed == real || (claimed == Memory::host && real == Memory::pinned)) continue;
      auto honest = placed(std::vector<c64>(64, 1), claimed);
      auto other = placed(std::vector<c64>(64, 2), real);
      const cf::View<c64> lie(other.data(), 64, claimed);
      check_refused("input is given as", [&] { plan.execute(lie, honest); });
      check_refused("output is given as", [&] { plan.execute(honest, lie); });
      CHECK(fetched(honest) == std::vector<c64>(64, 1));
      CHECK(fetched(other) == std::vector<c64>(64, 2));
    }
  }
}

TEST_CASE("buffers copy between any two kinds of memory") {
  const std::vector<int> values{1, 2, 3};
  const TestStream stream;
  for (const Memory from : {Memory::host, Memory::pinned, Memory::device}) {
    for (const Memory to : {Memory::host, Memory::pinned, Memory::device}) {
      const auto source = placed(values, from);
      auto target = placed(std::vector<int>(7), to);
      cf::copy(source, target);
      cf::copy(source, target.view().subview(4), stream.get());
      stream.wait();
      CHECK(fetched(target) == std::vector<int>{1, 2, 3, 0, 1, 2, 3});
    }
  }
  cf::Buffer<int> on_device(4, Memory::device);
  check_refused("the CPU cannot reach", [&] { on_device.begin(); });
  check_refused("overlap", [&] { cf::copy(on_device.view().subview(1), on_device); });
  check_refused("is given as device memory",
                [&] { cf::copy(cf::on_device(values.data(), 3), on_device); });
}

TEST_CASE("a plan keeps within device_memory_limit") {
  constexpr Index limit = 48 << 10;
  for (const Target& target :
       {Target{{RouteKind::resident}, Memory::device, Memory::device},
        Target{{RouteKind::staged, 2, 1 << 20}},
        Target{{RouteKind::pipelined, 1, 1 << 20}, Memory::pinned, Memory::pinned}}) {
    Case c = case_of<c64, float>({.shape = {200, 256}, .axes = {1}}, target);
    c.device_memory_limit = limit;
    const Index before = instruments().device_bytes;
    const CheckedPlan checked(c);
    checked.verify();
    CHECK(instruments().device_bytes - before <= limit);
  }
  check_error(Errc::out_of_memory, "device_memory_limit", [] {
    cf::Plan<c64, float>(
        {.shape = {1 << 16}},
        {.policy = cf::Policy::gpu(), .memory = Memory::device, .device_memory_limit = limit});
  });
}

TEST_CASE("pinned memory for staging is bounded, however many plans run at once") {
  on_threads(24, [](int /*thread*/) {
    CheckedPlan(case_of<c64>({.shape = {256, 64}, .axes = {1}}, {{RouteKind::staged, 1, 4096}}))
        .verify();
  });
  CHECK(instruments().pinned_bytes <= cf::routes::sizes::staging_limit_bytes);
  CHECK(cf::routes::sizes::staging_limit_bytes <= 256 << 20);
}

TEST_CASE("each GPU has plans of its own") {
  if (cf::gpu_count() < 2) return skip("it needs two GPUs");
  const std::vector<c64> bins(65UL * 33, 1);
  std::vector<float> impulse(65UL * 65);
  for (const int device : {0, 1}) {
    const cf::Plan<c64, float> plan({.shape = {65, 65}}, {.policy = cf::Policy::gpu(device)});
    plan.execute(bins, impulse);
    for (std::size_t j = 0; j < impulse.size(); ++j) {
      CHECK(std::abs(impulse[j] - (j == 0 ? 1.0F : 0.0F)) < 1e-5);
    }
    const cf::Buffer<c64> elsewhere(bins.size(), Memory::device, 1 - device);
    check_refused("lies on GPU", [&] { plan.execute(elsewhere, impulse); });
  }
}

TEST_SUITE_END();
