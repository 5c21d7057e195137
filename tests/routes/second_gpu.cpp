// A process that uses GPU 1 alone, as one of several on a machine does.
#include "dispatch/backends.hpp"
#include "dispatch/profile/short_measurement.hpp"
#include "tests/simulated/device.hpp"
#include "tests/support/constants.hpp"

using namespace testing;
using cf::Memory;

namespace {

/// Whether `work` succeeds in a new process, and starts no GPU but `expected`.
bool starts_only(std::optional<int> expected, const std::function<bool(SimulatedPlatform&)>& work) {
  return succeeds_in_child([&] {
    const auto gpus = make_simulated_platform();
    cf::dispatch::backends().gpus = gpus.get();
    return work(*gpus) && !gpus->has_started(0) && gpus->has_started(1) == expected.has_value();
  });
}

bool transforms_on_cpu(cf::Stream stream, const std::function<void()>& wait) {
  const cf::Plan<c64> plan({.shape = {8}, .in_place = true}, {.policy = cf::Policy::cpu()});
  const std::vector<c64> ones(8, 1);
  std::vector<c64> data(8);
  cf::copy(ones, data, stream);
  plan.execute(data, stream);
  wait();
  return is_dc_only(data, 8, 1);
}

}  // namespace

TEST_SUITE_BEGIN("once");

TEST_CASE("copying and pinning start no other GPU") {
  CHECK(starts_only(1, [](SimulatedPlatform& /*gpus*/) {
    cf::Buffer<c64> on_gpu(8, Memory::device, 1);
    std::vector<c64> ones(8, 1);
    const cf::Pinned pinned(ones);
    cf::Buffer<c64> back(8, Memory::pinned);
    cf::copy(pinned, on_gpu);
    cf::copy(on_gpu, back);
    return pinned.memory() == Memory::pinned && back[7] == c64(1);
  }));
  CHECK(starts_only(1, [](SimulatedPlatform& /*gpus*/) {
    std::vector<c64> data(8);
    return cf::Pinned(data, 1).memory() == Memory::pinned;
  }));
}

TEST_CASE("CPU work on a stream starts no GPU") {
  CHECK(starts_only(1, [](SimulatedPlatform& gpus) {
    const cf::core::DeviceScope scope(gpus.device(1));
    const cf::core::Queue queue = make_queue(gpus.device(1), false);
    return transforms_on_cpu({queue.get()}, [&] { gpus.device(1).synchronize(queue.get()); });
  }));
  CHECK(starts_only({}, [](SimulatedPlatform& /*gpus*/) { return transforms_on_cpu({}, [] {}); }));
}

TEST_CASE("sporadic work gives no figure for a GPU that was never seen") {
  CHECK(starts_only({}, [](SimulatedPlatform& /*gpus*/) {
    const std::string reason =
        cf::decide<c64>({.shape = {65537}}, {.threads = 1, .expected_runs = 1}).reason;
    return reason == "for 1 run, no GPU would repay starting CUDA, so none was looked for";
  }));
}

TEST_CASE("no GPU is started just to be measured") {
  const cf::Transform prime{.shape = {1048573}};
  CHECK(starts_only({}, [&](SimulatedPlatform& /*gpus*/) {
    const cf::Plan<c64> plan(prime, {.threads = 1, .device_memory_limit = 1 << 20});
    return plan.decision().backend == cf::Backend::cpu;
  }));
  CHECK(starts_only(1, [](SimulatedPlatform& /*gpus*/) {
    const cf::Plan<c64> plan({.shape = {64}}, {.policy = cf::Policy::gpu(1)});
    return cf::decide<c64>({.shape = {65537}}, {.threads = 1}).gpu_start_seconds > 0;
  }));
}

TEST_CASE("small plans measure nothing, even beside a GPU that has started") {
  CHECK(starts_only(1, [](SimulatedPlatform& /*gpus*/) {
    const cf::Plan<c64> on_gpu({.shape = {64}}, {.policy = cf::Policy::gpu(1)});
    const cf::Plan<c64> prime({.shape = {8191}},
                              {.policy = cf::Policy::automatic().for_worker(1), .threads = 1});
    const auto model = cf::dispatch::with_measurement(cf::dispatch::built_in_model(1));
    return !prime.decision().candidates.empty() && model->profile().series.empty();
  }));
}

TEST_SUITE_END();
