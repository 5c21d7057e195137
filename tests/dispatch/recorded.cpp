// Decisions replayed against the times that `bench-dispatch --record` took on an H100 and an H200,
// each with 16 cores.
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "bench/support/grid.hpp"
#include "bench/support/mean.hpp"
#include "core/problem/validate.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/decide.hpp"
#include "tests/support/check.hpp"
#include "tests/support/files.hpp"

namespace {

/// The time of the recorded route that is most like the chosen one. Its name is
/// route/threads/chunk KiB/GPU share.
double recorded_time(const nlohmann::json& routes, const cf::dispatch::Choice& choice) {
  const std::string kind =
      choice.kind == cf::dispatch::RouteKind::staged_whole ? "bounced" : name_of(choice.kind);
  std::pair nearest{std::numeric_limits<double>::infinity(), 1e9};
  for (const auto& route : routes.items()) {
    std::string name = route.key();
    std::ranges::replace(name, '/', ' ');
    std::string its_kind;
    double threads = 0;
    double chunk = 0;
    double share = 0;
    std::istringstream(name) >> its_kind >> threads >> chunk >> share;
    const double distance =
        10 * std::abs(std::log2(threads / choice.threads)) +
        20 * std::abs(share - choice.gpu_share) +
        std::abs(std::log2((1024 * chunk + 1) / static_cast<double>(choice.chunk_bytes + 1)));
    if (its_kind == kind) nearest = std::min(nearest, {distance, route.value().get<double>()});
  }
  return nearest.second;
}

/// Each problem's time over its best route's, in rising order.
std::vector<double> regrets_with(const std::string& gpu, const std::string& profile) {
  using namespace cf::dispatch;
  const std::string path = testing::source_path("tests/data/" + gpu + profile);
  const Settings settings{.policy = resolve(nullptr), .workspace = nullptr};
  const Hardware machine = Hardware::described({.size = sizeof(cf::detail::MachineRecord),
                                                .gpus = 1,
                                                .gpu_started = 1,
                                                .profile = path.c_str()},
                                               *settings.policy);
  std::vector<double> regrets;
  std::ifstream lines(testing::source_path("tests/data/" + gpu + "-routes.jsonl"));
  for (std::string line; std::getline(lines, line);) {
    const auto record = nlohmann::json::parse(line);
    const bench::Job job = bench::job_named(record["problem"]);
    const cf::Memory memory = record["memory"] == "host" ? cf::Memory::host : cf::Memory::pinned;
    const auto work =
        cf::core::validate(job.element(true), job.element(false), job.transform(), false).work;
    const Choice choice =
        decide(work, settings, {{memory}, {memory}}, machine, Purpose::explain).choice;
    const nlohmann::json& routes = record["routes"];
    regrets.push_back(recorded_time(routes, choice) /
                      std::min_element(routes.begin(), routes.end())->get<double>());
  }
  std::ranges::sort(regrets);
  return regrets;
}

}  // namespace

// Each recorded time is of a few runs, and the least of many is flattering, so the bounds are wider
// than the benchmark's results.
TEST_CASE("on a recorded machine, the chosen routes are near the best, tuned or not" *
          doctest::test_suite("once")) {
  for (const char* const profile : {"-measurement.json", ".json"}) {
    INFO(std::string(profile));
    const std::vector<double> regrets = regrets_with("h100", profile);
    REQUIRE(regrets.size() == 170);
    CHECK(bench::geometric_mean(regrets) < 1.08);
    CHECK(regrets[161] < 1.45);
  }
}

TEST_CASE("on a recorded machine, no chosen route takes twice the best's time" *
          doctest::test_suite("once")) {
  // The model asks this process's engine what transforms cost, which can turn one close call.
  if (cf::dispatch::general_engine().description().find("avx") == std::string::npos) {
    return testing::skip("the times were recorded with wider vectors");
  }
  CHECK(regrets_with("h100", "-measurement.json").back() < 2);
  CHECK(regrets_with("h100", ".json").back() < 2);
}

TEST_CASE("the short measurement carries over to a machine whose cores gain twice as much" *
          doctest::test_suite("once")) {
  const std::vector<double> regrets = regrets_with("h200", "-measurement.json");
  REQUIRE(regrets.size() == 170);
  CHECK(bench::geometric_mean(regrets) < 1.12);
  CHECK(regrets[161] < 1.7);
}
