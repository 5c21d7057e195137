// What the policies do on a machine with a GPU.
#include <crossfft/spectral.hpp>
#include <cstdlib>

#include "dispatch/backends.hpp"
#include "routes/steps/step_factories.hpp"
#include "spectral/framing.hpp"
#include "tests/support/instrumented.hpp"
#include "tests/support/machines.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/targets.hpp"

using namespace testing;
using cf::Backend;
using cf::Memory;
using cf::Policy;

TEST_SUITE_BEGIN("device");

TEST_CASE("the GPU's route follows the memory and the size") {
  const auto route = [](Index rows, Memory memory) {
    return cf::Plan<c64>({.shape = {rows, 1024}, .axes = {1}},
                         {.policy = Policy::by_size(), .memory = memory})
        .decision()
        .route;
  };
  CHECK(route(1, Memory::host) == "cpu");
  CHECK(route(1, Memory::device) == "resident");
  CHECK(route(16, Memory::pinned) == "mapped");
  CHECK(route(4096, Memory::pinned) == "pipelined");
  CHECK(route(16, Memory::host) == "staged");
  CHECK(route(4096, Memory::host) == "staged");
}

TEST_CASE("one plan serves every pair of memories, and asks a custom policy once for each") {
  int asked = 0;
  const cf::Plan<float, c64> plan({.shape = {3, 4}, .axes = {1}},
                                  {.policy = Policy::custom([&](const cf::Request& request) {
                                     ++asked;
                                     CHECK(request.points == 4);
                                     CHECK(request.batch == 3);
                                     return request.memory == Memory::pinned ? Backend::cpu
                                                                             : Backend::gpu;
                                   })});
  for (int round = 0; round < 2; ++round) {
    for (const Memory from : {Memory::host, Memory::pinned, Memory::device}) {
      for (const Memory to : {Memory::host, Memory::pinned, Memory::device}) {
        cf::Buffer<c64> bins(9, to);
        plan.execute(placed(std::vector<float>(12, 1), from), bins);
        CHECK(fetched(bins) == std::vector<c64>{4, 0, 0, 4, 0, 0, 4, 0, 0});
      }
    }
  }
  CHECK(asked == 9);
  CHECK(plan.backend() == Backend::gpu);
  CHECK(plan.decision(Memory::pinned).backend == Backend::cpu);
}

TEST_CASE("workers take the GPUs in turn, unless the policy names one") {
  const int gpus = cf::gpu_count();
  for (int worker = 0; worker < 5; ++worker) {
    const Policy policy = Policy::gpu().for_worker(worker);
    CHECK(policy.device() == worker % gpus);
    CHECK(Policy::automatic().for_worker(worker).device() == worker % gpus);
    CHECK(Policy::gpu(0).for_worker(worker).device() == 0);

    const cf::Plan<c64> plan({.shape = {2}}, {.policy = policy});
    cf::Buffer<c64> bins(2, Memory::device, worker % gpus);
    CHECK(plan.decision(Memory::host, Memory::device).route == "staged");
    plan.execute(std::vector<c64>{3, 1}, bins);
    CHECK(fetched(bins) == std::vector<c64>{4, 2});
  }
  check_refused("worker is -1", [] { Policy::cpu().for_worker(-1); });
}

TEST_CASE("a GPU that is not there is named") {
  check_error(cf::Errc::no_device, "there is no GPU 99",
              [] { cf::Plan<c64>({.shape = {8}}, {.policy = Policy::gpu(99)}); });
  check_error(cf::Errc::no_device, "there is no GPU 99",
              [] { cf::Buffer<float>(8, Memory::device, 99); });
}

TEST_CASE_FIXTURE(WithSlowCpu, "one-call work moves to the GPU once it has come often enough") {
  cf::clear_plan_cache();
  const cf::Plan<c64> starts_gpu({.shape = {8}}, {.policy = Policy::gpu()});
  const std::vector<c64> ones(8192, 1);
  const Index on_cpu = instruments().held + 1;
  CHECK(cf::fft(ones)[0] == c64(8192));
  CHECK(instruments().held == on_cpu);
  for (int call = 0; call < 100 && instruments().held == on_cpu; ++call) {
    CHECK(cf::fft(ones)[0] == c64(8192));
  }
  CHECK(instruments().held > on_cpu);
  cf::clear_plan_cache();
}

TEST_CASE_FIXTURE(WithSlowCpu, "a kept plan serves only the options that it was made for") {
  cf::clear_plan_cache();
  const cf::Plan<c64> starts_gpu({.shape = {8}}, {.policy = Policy::gpu()});
  const std::vector<float> ones(8192, 1);
  CHECK(cf::welch(ones, {}, {.expected_runs = 1}).decision.backend == cf::Backend::cpu);
  CHECK(cf::welch(ones, {}, {.expected_runs = 1 << 30}).decision.backend == cf::Backend::gpu);
  cf::clear_plan_cache();
}

TEST_CASE("a step factory tells transforms of one shape apart" * doctest::test_suite("once")) {
  using cf::core::Scalar;
  using cf::core::Type;
  cf::core::CpuEngine& engine = cf::dispatch::general_engine();
  const auto factory = cf::routes::make_cpu_factory({engine, engine, cf::dispatch::platform()});
  const auto step = [&](Type type, Scalar precision) {
    return factory->transform(
        cf::spectral::transforms_of(type, false, precision, {1, 2, 16}, false), {});
  };
  CHECK(step(Type::c2c, Scalar::f32) == step(Type::c2c, Scalar::f32));
  CHECK(step(Type::c2c, Scalar::f32) != step(Type::c2c, Scalar::f64));
  CHECK(step(Type::c2c, Scalar::f32) != step(Type::r2c, Scalar::f32));
}

TEST_SUITE_END();
