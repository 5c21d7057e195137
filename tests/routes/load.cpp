#include <algorithm>
#include <crossfft/spectral.hpp>
#include <cstdlib>
#include <span>
#include <thread>

#include "dispatch/backends.hpp"
#include "dispatch/settings.hpp"
#include "plan/plan_cache.hpp"
#include "routes/gpu/staging/staging_pool.hpp"
#include "tests/simulated/device.hpp"
#include "tests/support/constants.hpp"
#include "tests/support/instrumented.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/targets.hpp"

using namespace testing;

namespace {

/// Whether an impulse of that height gives a flat spectrum.
bool flattens_impulse(const cf::Plan<c64>& plan, const Target& target, float height) {
  std::vector<c64> impulse(plan.input_size());
  for (std::size_t start = 0; start < impulse.size(); start += plan.input_shape().back()) {
    impulse[start] = height;
  }
  cf::Buffer<c64> spectrum(impulse.size(), target.out);
  plan.execute(placed(impulse, target.in), spectrum);
  const std::vector<c64> found = fetched(spectrum);
  return std::all_of(found.begin(), found.end(),
                     [&](c64 bin) { return std::abs(bin - height) < 1e-4F * height; });
}

Index free_device_memory() {
  cf::core::Device& device = cf::dispatch::platform().device(0);
  const cf::core::DeviceScope scope(device);
  return device.free_memory();
}

}  // namespace

TEST_SUITE_BEGIN("threads");

TEST_CASE("16 threads plan, execute and destroy at once, on shared and separate plans") {
  const std::vector<Target> all = targets();
  std::vector<cf::Plan<c64>> shared;
  shared.reserve(all.size());
  for (const Target& target : all) {
    shared.emplace_back(
        cf::Transform{
            .shape = {20, 131}, .axes = {1}, .norm = cf::Norm::none, .in_strides = {131, 1}},
        target.options());
  }
  const Index rounds = subject() == Subject::cpu && !sanitized ? 500 : 30;
  on_threads(16, [&](int thread) {
    for (Index round = 0; round < rounds; ++round) {
      const std::size_t which = (thread + round) % all.size();
      const cf::Plan<c64> own({.shape = {2 + (Index{thread} * 31 + round * 17) % 499}},
                              all[which].options());
      CHECK(flattens_impulse(own, all[which], 1));
      CHECK(flattens_impulse(shared[which], all[which], static_cast<float>(1 + thread)));
    }
  });
}

TEST_CASE("threads share a plan that has yet to meet their data") {
  on_every_batch_target([](const Target& target) {
    const cf::Plan<c64, float> plan({.shape = {40, 64}, .axes = {1}}, target.options());
    const auto ones = placed(std::vector<c64>(plan.input_size() + 1, 1), target.in);
    on_threads(8, [&](int thread) {
      cf::Buffer<float> impulses(plan.output_size() + 3, target.out);
      plan.execute(ones.view().subview(thread % 2), impulses.view().subview(thread % 4));
      CHECK(std::abs(fetched(impulses)[39 * 64 + thread % 4] - 1) < 1e-6);
    });
  });
}

TEST_CASE("threads share a spectrum's plan, and each has sums of its own") {
  on_every_target([](const Target& target) {
    const cf::Welch<float> plan(
        {{9000}}, {.segment = 64, .detrend = cf::Detrend::none, .scaling = cf::Scaling::spectrum},
        target.options());
    on_threads(6, [&](int thread) {
      const auto level = placed(std::vector<float>(9000, static_cast<float>(thread)), target.in);
      cf::Buffer<float> power(33, target.out);
      const TestStream stream;
      for (int round = 0; round < 4; ++round) {
        round % 2 == 0 ? plan.execute(level, power, stream.get())
                       : plan.submit(level, power).wait();
        stream.wait();
        CHECK(fetched(power)[0] == doctest::Approx(thread * thread));
      }
    });
  });
}

TEST_SUITE_END();

// Otherwise they could empty the pool, for which the workspace's holder may be waiting.
TEST_CASE("callers that wait for a workspace hold no staging memory" *
          doctest::test_suite("once")) {
  CHECK(succeeds_in_child([] {
    const auto gpus = make_simulated_platform();
    cf::dispatch::backends().gpus = gpus.get();
    const cf::Workspace workspace;
    cf::Options options = Target{{cf::dispatch::RouteKind::staged_whole}}.options();
    options.workspace = workspace;
    const cf::Plan<c64> plan({.shape = {8}, .in_place = true}, options);
    cf::routes::StagingPool& pool = cf::routes::StagingPool::instance();
    const Index reserved = pool.held_bytes();

    std::vector<std::vector<c64>> arrays(4, std::vector<c64>(8, 1));
    std::vector<cf::Task> tasks;
    {
      const cf::routes::Arena::Turn turn(*workspace.state(), true);
      for (auto& data : arrays) tasks.push_back(plan.submit(data));
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    for (cf::Task& task : tasks) task.wait();
    return pool.held_bytes() == reserved && is_dc_only(arrays.back(), 8, 1);
  }));
}

TEST_CASE("one-call transforms of ever-changing lengths hold no more than the cache may") {
  setenv("CROSSFFT_POLICY", subject() == Subject::cpu ? "cpu" : "gpu", 1);
  cf::clear_plan_cache();
  const Index held = instruments().held;
  const Index calls = setting("CROSSFFT_TEST_CALLS", subject() == Subject::gpu ? 100000 : 8000);
  const Index free_before = free_device_memory();
  Index wrong = 0;
  Index most_held = 0;
  // cuFFT takes some 40 ms over a length that is new to the process.
  const Index calls_per_length = subject() == Subject::gpu ? 250 : 20;
  std::vector<c64> impulse(calls / calls_per_length + 20);
  impulse[0] = 1;
  for (Index call = 0; call < calls; ++call) {
    const Index n = 2 + call / calls_per_length + call % 16;
    wrong += std::abs(cf::fft(std::span(impulse).first(n)).back() - 1.0F) < 1e-4 ? 0 : 1;
    most_held = std::max<Index>(most_held, instruments().held - held);
  }
  CHECK(wrong == 0);
  constexpr Index handles_per_plan = 5;  // a transform, its memory, a queue and two events
  CHECK(most_held <= handles_per_plan * (cf::plan::PlanCache::limit().plans + 1));
  if (subject() == Subject::simulated) CHECK(free_device_memory() < free_before);
  cf::clear_plan_cache();
  CHECK(instruments().held == held);
  // What stays on a real GPU is cuFFT's own: each kernel that it has loaded.
  const Index kept_by_driver = free_before - free_device_memory();
  CHECK(kept_by_driver <= (subject() == Subject::gpu ? 256 << 20 : 0));
  unsetenv("CROSSFFT_POLICY");
}

TEST_CASE("in a forked child CPU plans work, old and new, and GPU plans throw") {
  if (sanitized) return skip("sanitizers do not support threads after a fork");
  const Target threaded{{cf::dispatch::RouteKind::cpu, 2}};
  const cf::Transform image{.shape = {512, 512}, .axes = {1}};
  const cf::Plan<c64> on_cpu(image, threaded.options());
  const cf::Plan<c64> one_large({.shape = {1 << 18}}, threaded.options());
  cf::Plan<c64> on_gpu(image, {.policy = cf::Policy::gpu()});
  for (const auto* plan : {&on_cpu, &one_large, &std::as_const(on_gpu)}) {
    CHECK(flattens_impulse(*plan, {}, 1));
  }

  CHECK(succeeds_in_child([&] {
    try {
      flattens_impulse(on_gpu, {}, 1);
      return false;
    } catch (const cf::Error& error) {
      if (error.code() != cf::Errc::no_device) throw;
    }
    on_gpu = {};
    const cf::Plan<c64> fresh(image, {.policy = cf::Policy::by_size()});
    return fresh.backend() == cf::Backend::cpu && flattens_impulse(fresh, {}, 1) &&
           flattens_impulse(on_cpu, {}, 1) && flattens_impulse(one_large, {}, 1);
  }));
}
