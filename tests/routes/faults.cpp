#include <algorithm>
#include <crossfft/spectral.hpp>

#include "tests/support/instrumented.hpp"
#include "tests/support/machines.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/targets.hpp"

using namespace testing;
using cf::Memory;

namespace {

constexpr Index fault_rows = 24;
constexpr Index odd_length = 81;  // odd, so that planning on a GPU tests whether rows mix too

/// A real inverse of flat spectra, which needs every kind of backend call.
class Job {
 public:
  explicit Job(const Target& target)
      : bins_(placed(std::vector<c64>(fault_rows * (odd_length / 2 + 1), 1), target.in)),
        impulses_(fault_rows * odd_length, target.out) {}

  static cf::Plan<c64, float> plan(const cf::Options& options) {
    return cf::Plan<c64, float>({.shape = {fault_rows, odd_length}, .axes = {1}}, options);
  }

  void clear() { cf::copy(std::vector<float>(fault_rows * odd_length, NAN), impulses_); }
  void run(const cf::Plan<c64, float>& plan) { plan.execute(bins_, impulses_); }
  void run(const cf::Plan<c64, float>& plan, cf::Stream stream) {
    plan.execute(bins_, impulses_, stream);
  }

  bool is_right() const {
    const std::vector<float> found = fetched(impulses_);
    Index j = 0;
    return std::all_of(found.begin(), found.end(), [&](float x) {
      return std::abs(x - (j++ % odd_length == 0 ? 1.0F : 0.0F)) < 1e-5;
    });
  }

 private:
  cf::Buffer<c64> bins_;
  cf::Buffer<float> impulses_;
};

struct Outcome {
  bool injected, threw;
};

Outcome fail_call(Index number, const std::function<void()>& work) {
  instruments().calls_until_failure = number;
  bool threw = false;
  try {
    work();
  } catch (const cf::Error& error) {
    threw = true;
    CHECK(std::string(error.what()).find("injected failure") != std::string::npos);
  }
  return {instruments().calls_until_failure.exchange(0) == 0, threw};
}

}  // namespace

TEST_CASE("a failure at any backend call leaks nothing and leaves the plan usable") {
  on_every_batch_target([](const Target& target) {
    Job job(target);
    const TestStream stream;
    const Index held = instruments().held;
    for (const bool on_stream : {false, true}) {
      // A staged run polls, so its calls have no fixed number.
      for (Index number = 1; number < 400; ++number) {
        INFO("call " << number);
        cf::Plan<c64, float> plan;
        job.clear();
        const Outcome outcome = fail_call(number, [&] {
          plan = Job::plan(target.options());
          on_stream ? job.run(plan, stream.get()) : job.run(plan);
        });
        if (outcome.threw) {
          if (!plan) plan = Job::plan(target.options());
          job.run(plan);
        }
        stream.wait();
        CHECK(job.is_right());
        plan = {};
        CHECK(instruments().held == held);
        if (!outcome.injected) break;
      }
    }
  });
}

TEST_CASE("so does a failure within a spectrum, whose sums start afresh") {
  on_every_target([](const Target& target) {
    const auto ones = placed(std::vector<float>(2000, 1), target.in);
    cf::Buffer<float> power(33, target.out);
    const auto make = [&] {
      return cf::Welch<float>(
          {{2000}}, {.segment = 64, .detrend = cf::Detrend::none, .scaling = cf::Scaling::spectrum},
          target.options());
    };
    const Index held = instruments().held;
    for (Index number = 1; number < 400; number += 1 + number / 100) {
      INFO("call " << number);
      cf::Welch<float> plan;
      const Outcome outcome = fail_call(number, [&] { (plan = make()).execute(ones, power); });
      if (!plan) plan = make();
      plan.execute(ones, power);
      CHECK(fetched(power)[0] == doctest::Approx(1));
      plan = {};
      CHECK(instruments().held == held);
      if (!outcome.injected) break;
    }
  });
}

TEST_SUITE_BEGIN("device");

TEST_CASE("a spectrum keeps within device_memory_limit, or goes to the CPU") {
  const std::vector<float> ones(1 << 20, 1);
  std::vector<float> power(513);
  const cf::WelchSettings settings{
      .segment = 1024, .detrend = cf::Detrend::none, .scaling = cf::Scaling::spectrum};
  for (const Index limit : {1 << 20, 8 << 10}) {
    const Index before = instruments().device_bytes;
    const cf::Welch<float> plan({{ones.size()}}, settings,
                                {.policy = cf::Policy::by_size(), .device_memory_limit = limit});
    plan.execute(ones, power);
    CHECK(power[0] == doctest::Approx(1));
    CHECK(instruments().device_bytes - before <= limit);
    CHECK(plan.backend() == (limit == 1 << 20 ? cf::Backend::gpu : cf::Backend::cpu));
  }
}

TEST_CASE("a stream that has failed within a block says so, and gives no result with a hole") {
  cf::WelchStream<float> stream(1, {}, {.policy = cf::Policy::gpu()});
  const std::vector<float> block(1000);
  CHECK(fail_call(3, [&] { stream.push(block); }).threw);
  check_refused("lost part of a block", [&] { stream.push(block); });
  check_refused("lost part of a block", [&] { stream.spectrum(); });
}

TEST_CASE("under by_size, a failure while planning for the GPU is overcome or ends on the CPU") {
  Job job({});
  Index fallbacks = 0;
  for (Index number = 1;; ++number) {
    cf::Plan<c64, float> plan;
    const Outcome outcome = fail_call(
        number, [&] { plan = Job::plan({.policy = cf::Policy::by_size({.batched_points = 1})}); });
    REQUIRE(!outcome.threw);
    job.clear();
    job.run(plan);
    CHECK(job.is_right());
    const bool on_cpu = plan.backend() == cf::Backend::cpu;
    CHECK(on_cpu == (plan.decision().reason.find("injected failure") != std::string::npos));
    fallbacks += on_cpu ? 1 : 0;
    if (!outcome.injected) break;
  }
  CHECK(fallbacks >= 5);
}

TEST_CASE_FIXTURE(WithSlowCpu, "a full GPU sends host data to the CPU, unless the policy insists") {
  const cf::Transform large{.shape = {1 << 19}};
  instruments().device_capacity = instruments().device_bytes + 1;
  for (const cf::Policy& policy : {cf::Policy::by_size(), cf::Policy::automatic()}) {
    for (const Memory memory : {Memory::host, Memory::pinned}) {
      const cf::Plan<c64> plan(large, {.policy = policy, .memory = memory});
      CHECK(plan.backend() == cf::Backend::cpu);
      CHECK(plan.decision().reason.find("the GPU is full") != std::string::npos);
    }
  }
  check_error(cf::Errc::out_of_memory, "the GPU is full",
              [&] { cf::Plan<c64>(large, {.policy = cf::Policy::gpu()}); });
  instruments().device_capacity = 0;
}

TEST_SUITE_END();
