// Measuring this machine, or the simulated one. What is fastest is the benchmarks' business.
#include "dispatch/profile/tune.hpp"

#include <algorithm>

#include "dispatch/backends.hpp"
#include "dispatch/cost/cost_model.hpp"
#include "spectral/operations.hpp"
#include "tests/support/checked_plan.hpp"
#include "tests/support/files.hpp"

using namespace testing;
using cf::Memory;

namespace {

/// That the plan took its fastest candidate, among some on both backends, and computes rightly.
void check_weighed(const cf::Policy& policy, Memory memory, const std::string& basis) {
  Case c = case_of<float, c64>({.shape = {40, 500}, .axes = {1}}, {{}, memory, memory});
  c.policy = policy;
  c.asserts_route = false;
  const CheckedPlan checked(c);
  const cf::Decision& decision = checked.decision();
  INFO(decision.reason);
  CHECK(says(decision, basis));
  REQUIRE(decision.candidates.size() >= 2);
  CHECK(decision.candidates.front().route == decision.route);
  CHECK(decision.candidates.front().threads == decision.threads);
  for (const cf::Backend backend : {cf::Backend::cpu, cf::Backend::gpu}) {
    CHECK(std::any_of(
        decision.candidates.begin(), decision.candidates.end(), [&](const cf::Candidate& other) {
          return other.backend == backend && other.seconds >= decision.candidates.front().seconds &&
                 other.seconds > 0;
        }));
  }
  checked.verify();
}

}  // namespace

TEST_CASE("the cost model counts what a spectral plan moves, not what it transforms" *
          doctest::test_suite("once")) {
  using namespace cf::spectral;
  const cf::dispatch::CostModel model(
      cf::dispatch::read_profile(source_path("tests/data/h100.json")));
  const Arrays signal{{1 << 26}, {}, {}};
  const Segments segments = read_segments(cf::detail::record(cf::StftSettings{.segment = 4096}));
  const auto seconds = [&](const cf::core::Description& d, cf::Backend backend = cf::Backend::gpu) {
    return fastest(model.estimate(d.work, Memory::host, 16), backend)->seconds;
  };
  const auto welch =
      describe_welch(cf::spectral::Quantity::power, {Scalar::f32}, Scalar::f32, signal, segments);
  // Timed on that machine: 5.8 to 6.6 ms, and on its CPU 10 ms.
  CHECK(seconds(welch) == doctest::Approx(6e-3).scale(0).epsilon(0.4));
  CHECK(seconds(welch, cf::Backend::cpu) > 1.2 * seconds(welch));
  CHECK(seconds(describe_welch(cf::spectral::Quantity::power, {Scalar::i16}, Scalar::f32, signal,
                               segments)) < 0.7 * seconds(welch));
  CHECK(seconds(describe_stft({Scalar::f32}, {Scalar::f32, Parts::interleaved}, signal, segments)) >
        1.7 * seconds(welch));
}

TEST_SUITE_BEGIN("device");

TEST_CASE("a spectral plan is measured on both backends too") {
  for (const Memory memory : {Memory::host, Memory::pinned}) {
    const cf::Convolver<float> plan({{5000}}, std::vector<float>{1, 2}, {},
                                    {.policy = cf::Policy::measure(), .memory = memory});
    const auto& timed = plan.decision().candidates;
    for (const cf::Backend backend : {cf::Backend::cpu, cf::Backend::gpu}) {
      CHECK(std::any_of(timed.begin(), timed.end(),
                        [&](const cf::Candidate& c) { return c.backend == backend; }));
    }
    cf::Buffer<float> sums(5001, memory);
    plan.execute(placed(std::vector<float>(5000, 1), memory), sums);
    CHECK(sums[4999] == doctest::Approx(3));
  }
}

TEST_CASE("Policy::measure() keeps the fastest of the routes that it timed") {
  for (const Memory memory : {Memory::host, Memory::pinned}) {
    check_weighed(cf::Policy::measure(), memory, "as measured");
  }
  CHECK(cf::Plan<c64>({.shape = {8}}, {.policy = cf::Policy::measure(), .memory = Memory::device})
            .decision()
            .route == "resident");
  const Environment policy("CROSSFFT_POLICY", "measure");
  check_weighed(cf::Policy::automatic(), Memory::host, "as measured");
}

TEST_CASE("a tuned machine decides by its profile, until its hardware changes") {
  const Folder folder;
  const std::string path = folder / "profile.json";
  const Environment place("CROSSFFT_PROFILE", path);
  std::vector<double> progress;
  cf::dispatch::Profile profile = cf::dispatch::measure_machine(
      [&](double done, const std::string& /*doing*/) { progress.push_back(done); },
      {.most_bytes = 16 << 10, .wisdom_seconds = 0.1, .race_seconds = 0.001});
  CHECK(std::is_sorted(progress.begin(), progress.end()));
  CHECK(progress.back() == 1);
  for (const cf::core::CpuEngine* engine : cf::dispatch::backends().engines) {
    CHECK(std::ranges::any_of(
        profile.series, [&](const auto& series) { return series.key.engine == engine->name(); }));
  }
  write_profile(profile, path);
  CHECK(folder.file_count() == 1);
  CHECK(cf::system_info().no_profile_reason.empty());
  for (const Memory memory : {Memory::host, Memory::pinned}) {
    check_weighed(cf::Policy::automatic(), memory, "profile");
  }

  const cf::Transform large{.shape = {1 << 20}};
  for (const std::string gpu : {"another GPU", ""}) {
    profile.gpu = gpu;
    write_profile(profile, path);
    CHECK(says(cf::decide<c64>(large), "other hardware"));
    CHECK(says(cf::decide<c64>(large), "large enough for the GPU"));
  }
}

TEST_SUITE_END();
