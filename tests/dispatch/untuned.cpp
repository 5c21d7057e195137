// The cost model without a whole profile: on described machines, and after a short measurement.
#include <algorithm>
#include <cmath>

#include "core/system/failure.hpp"
#include "dispatch/backends.hpp"
#include "dispatch/hardware.hpp"
#include "tests/support/check.hpp"
#include "tests/support/instrumented.hpp"
#include "tests/support/machines.hpp"

using namespace testing;

namespace {

using cf::dispatch::Profile;

const cf::Transform few_rows{.shape = {64, 1024}, .axes = {1}};
const cf::Transform long_rows{.shape = {2048, 8192}, .axes = {1}};
const cf::Transform images{.shape = {8, 1024, 1024}, .axes = {1, 2}};
const cf::Transform long_row{.shape = {1 << 24}};
const cf::Options in_pinned{.memory = cf::Memory::pinned};

cf::Decision decided_by(const Profile& profile, const cf::Transform& transform,
                        const cf::Options& options = {}, bool gpu_started = false) {
  const Folder folder;
  write_profile(profile, folder / "profile.json");
  return cf::decide<c64>(transform, options,
                         {.gpu_started = gpu_started, .profile = folder / "profile.json"});
}

double predicted(const cf::Decision& decision, cf::Backend backend) {
  return std::ranges::find(decision.candidates, backend, &cf::Candidate::backend)->seconds;
}

}  // namespace

TEST_SUITE_BEGIN("once");

TEST_CASE("four cores keep their work from a slow link, and give it to a fast one") {
  const Profile slow = Described{.cores = 4, .link_bytes_per_second = 3e9}.profile();
  for (const cf::Transform& transform : {few_rows, long_rows, images, long_row}) {
    CHECK(decided_by(slow, transform).backend == cf::Backend::cpu);
  }
  // 128 MiB, up and then down.
  CHECK(predicted(decided_by(slow, long_row, in_pinned), cf::Backend::gpu) ==
        doctest::Approx(2 * 0x1p27 / 3e9).scale(0).epsilon(0.1));
  CHECK(decided_by(slow, long_rows, in_pinned).gpu_share < 0.35);

  const Profile fast = Described{.cores = 4}.profile();
  CHECK(decided_by(fast, long_row).route == "staged");
  CHECK(decided_by(fast, long_row, in_pinned).route == "pipelined");
  CHECK(decided_by(fast, images, in_pinned).backend != cf::Backend::cpu);
}

TEST_CASE("128 cores outrun the link, and are not all woken for little work") {
  const Profile many = Described{.cores = 128}.profile();
  for (const cf::Transform& transform : {long_rows, images, long_row}) {
    CHECK(decided_by(many, transform).backend == cf::Backend::cpu);
    CHECK(decided_by(many, transform).threads == 128);
    CHECK(decided_by(many, transform, {.policy = cf::Policy::gpu()}).threads <= 32);
  }
  CHECK(decided_by(many, {.shape = {1024, 16}, .axes = {1}}).threads <= 32);
  CHECK(decided_by(many, long_row, {.threads = 2}).backend == cf::Backend::gpu);
}

TEST_CASE("the size rule is left for a gain of 1.2 or more, and the reason then has both times") {
  std::array<int, 2> outcomes{};
  for (int step = 0; step < 40; ++step) {
    const double link = 4e9 * std::pow(1.07, step);
    const cf::Decision decision = decided_by(
        Described{.cores = 4, .link_bytes_per_second = link}.profile(), long_row, in_pinned);
    const double cpu = predicted(decision, cf::Backend::cpu);
    const double gpu = predicted(decision, cf::Backend::gpu);
    INFO(decision.reason);
    const bool leaves = decision.backend == cf::Backend::cpu;
    CHECK(leaves == (gpu >= 1.2 * cpu));
    CHECK(says(decision, "large enough for the GPU"));
    CHECK(says(decision, ", but the CPU") == leaves);
    CHECK(says(decision, cf::core::seconds_text(cpu)));
    CHECK(says(decision, cf::core::seconds_text(gpu)));
    if (gpu > cpu) ++outcomes[leaves ? 1 : 0];
  }
  CHECK(outcomes[0] > 0);
  CHECK(outcomes[1] > 0);
}

TEST_CASE("what the rule calls small may go to a GPU that has started, but starts none") {
  const Profile slow = Described{.cores = 1, .core_slowness = 4}.profile();
  CHECK(decided_by(slow, {.shape = {8191}}).backend == cf::Backend::cpu);
  const cf::Decision started = decided_by(slow, {.shape = {8191}}, {}, true);
  CHECK(started.backend == cf::Backend::gpu);
  CHECK(says(started, "too small for the GPU (below 8192), but the GPU is predicted"));
  CHECK(started.gpu_start_seconds == 0);
}

TEST_CASE("columns that lie side by side cost the simd engine no more than rows") {
  const Profile machine = Described{.cores = 4}.profile();
  const cf::Options on_cpu{.policy = cf::Policy::cpu(), .threads = 1};
  for (const Index length : {2, 3, 6, 45, 1024}) {
    const cf::Decision columns = decided_by(machine, {.shape = {length, 512}, .axes = {0}}, on_cpu);
    CHECK(columns.engine == "simd");
    const cf::Decision rows = decided_by(machine, {.shape = {512, length}, .axes = {1}},
                                         {.threads = 1, .engine = cf::Engine::simd});
    CHECK(predicted(columns, cf::Backend::cpu) <= predicted(rows, cf::Backend::cpu));
  }
}

TEST_CASE("smooth lengths that are no multiple of 8 stay on the simd engine") {
  if (cf::dispatch::general_engine().description().find("avx") == std::string::npos) {
    return skip("with narrow vectors the engines are too close");
  }
  const Profile machine = Described{.cores = 4}.profile();
  for (const Index length : {900, 1500, 2500, 4500}) {
    CHECK(decided_by(machine, {.shape = {length}}, {.policy = cf::Policy::cpu()}).engine == "simd");
  }
}

TEST_CASE("transforms that would leave small chunks half empty go in larger ones") {
  const Profile machine = Described{.cores = 4}.profile();
  const auto chunk_for = [&](Index length) {
    return decided_by(machine,
                      {.shape = {13, length}, .axes = {1}, .direction = cf::Direction::inverse},
                      {.policy = cf::Policy::gpu(), .memory = cf::Memory::pinned})
        .chunk_bytes;
  };
  CHECK(chunk_for(65536) == 1 << 20);  // two fill it
  CHECK(chunk_for(67200) == 4 << 20);
}

TEST_CASE("a profile that lacks series is filled in, near what they had measured") {
  const Profile whole = cf::dispatch::read_profile(source_path("tests/data/h100.json"));
  for (const std::size_t period : {2, 3, 7}) {
    Profile holed = whole;
    std::size_t index = 0;
    std::erase_if(holed.series, [&](const cf::dispatch::Series& series) {
      return ++index % period == 0 && !(series.key == cf::dispatch::core_probe(1).key);
    });
    for (const cf::Transform& transform : {few_rows, long_rows, images, long_row}) {
      const cf::Options simd{.engine = cf::Engine::simd};
      for (const cf::Backend backend : {cf::Backend::cpu, cf::Backend::gpu}) {
        const double ratio = predicted(decided_by(holed, transform, simd), backend) /
                             predicted(decided_by(whole, transform, simd), backend);
        CHECK(std::max(ratio, 1 / ratio) < 1.7);
      }
    }
  }
}

TEST_CASE("a measurement on a busy machine is set aside, or improved on later") {
  using namespace cf::dispatch;
  Profile best;
  const auto offer = [&](int threads, double seconds) {
    const Probe probe = core_probe(threads);
    return keep_if_better(best, {probe.key, {probe.bytes()}, {seconds}});
  };
  CHECK(offer(1, 60e-6));
  CHECK(offer(1, 35e-6));
  CHECK(!offer(1, 300e-6));
  CHECK(!offer(16, 4e-3));
  CHECK(offer(16, 70e-6));  // hyperthreads
  CHECK(best.find(core_probe(1).key)->seconds == std::vector{35e-6});

  // Two cores that seemed no faster than one are still used.
  CHECK(offer(2, 75e-6));
  best.cores = 2;
  CHECK(decided_by(best, long_row, {.policy = cf::Policy::cpu()}).threads == 2);

  Repeats repeats;
  std::vector<int> times;
  for (int now = 0; now < 7 * 86400; ++now) {
    if (repeats.take_turn(now)) times.push_back(now);
  }
  CHECK(times == std::vector{0, 1, 17, 529, 16913});
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("device");

TEST_CASE("the short measurement times the cores and the link, and keeps nothing on the GPU") {
  using namespace cf::dispatch;
  const Settings settings{.policy = resolve(nullptr), .workspace = nullptr};
  Hardware machine = Hardware::here(*settings.policy);
  const Index bytes_before = instruments().device_bytes;
  CHECK(machine.model->profile().series.empty());
  machine.measure(Part::one_core, settings);
  machine.measure(Part::gpu, settings);
  CHECK(machine.use_measurement());
  for (const Probe& probe : {core_probe(1), launch_probe(), one_way_probe(), both_ways_probe()}) {
    const Series* const series = machine.model->profile().find(probe.key);
    REQUIRE(series != nullptr);
    CHECK(series->seconds.at(0) > 0);
  }
  CHECK(instruments().device_bytes == bytes_before);
}

TEST_SUITE_END();
