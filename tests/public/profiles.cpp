// Decisions from a profile recorded on an H100 with 16 cores.
#include <sys/stat.h>

#include <algorithm>
#include <random>

#include "tests/support/check.hpp"
#include "tests/support/files.hpp"

using namespace testing;
using cf::Memory;

namespace {

std::string recorded() { return source_path("tests/data/h100.json"); }

template <class In = c64, class Out = In>
cf::Decision on_h100(const cf::Extents& shape, const cf::Options& options = {}) {
  cf::Transform transform{.shape = shape};
  for (std::size_t axis = 1; axis < shape.size(); ++axis) {
    transform.axes.push_back(static_cast<int>(axis));
  }
  return cf::decide<In, Out>(transform, options, {.profile = recorded()});
}

double seconds_on(cf::Backend backend, const cf::Decision& decision) {
  const auto& all = decision.candidates;
  return std::find_if(all.begin(), all.end(),
                      [&](const cf::Candidate& c) { return c.backend == backend; })
      ->seconds;
}

std::string replaced(std::string text, const std::string& old, const std::string& with) {
  return text.replace(text.find(old), old.size(), with);
}

const cf::Options pinned{.memory = Memory::pinned};

}  // namespace

// Each expected route beat the others by 1.5 times or more when they were timed on that machine.
TEST_CASE("the profile knows size, memory and prime factors, at sizes that it never measured") {
  CHECK(on_h100({1, 2048}).route == "cpu");
  CHECK(on_h100({1, 2048}).threads == 1);
  CHECK(on_h100<float, c64>({1, 2003}).route == "cpu");
  CHECK(on_h100<float, c64>({1, 2003}).engine == "simd");
  CHECK(on_h100<float, c64>({100, 512}).route == "cpu");
  CHECK(on_h100({150, 2048}).route == "cpu");
  CHECK(on_h100({150, 2048}).threads == 16);
  CHECK(on_h100({53604, 20}).route == "cpu");
  CHECK(on_h100({1, 1 << 24}).route == "staged");
  CHECK(on_h100({1, 1 << 23}, pinned).route == "pipelined");
  CHECK(on_h100({1, 8}, {.memory = Memory::device}).route == "resident");
}

TEST_CASE("a profile of format 1 gives FFTW's times, and the other engine's are estimated") {
  const cf::Machine machine{.profile = source_path("tests/data/h100-format-1.json")};
  CHECK(cf::decide<float, c64>({.shape = {2003}}, {.policy = cf::Policy::cpu()}, machine).engine ==
        "simd");
  CHECK(cf::decide<c64>({.shape = {1 << 23}}, pinned, machine).route == "pipelined");
  if (!has_fftw()) return;
  const cf::Options fftw{.engine = cf::Engine::fftw};
  CHECK(cf::decide<float, c64>({.shape = {2003}}, fftw, machine).route == "staged");
  const auto cpu = [&](std::int64_t n) {
    return seconds_on(cf::Backend::cpu, cf::decide<c64>({.shape = {n}}, fftw, machine));
  };
  CHECK(cpu(1009) > 1.5 * cpu(1021));
  CHECK(cpu(2048) == doctest::Approx(2.3e-6).scale(0).epsilon(0.3));
}

TEST_CASE("a large pinned batch is shared") {
  const cf::Decision decision = on_h100({2048, 8192}, pinned);
  CHECK(decision.backend == cf::Backend::both);
  CHECK(decision.gpu_share > 0.25);
  CHECK(decision.gpu_share < 0.75);
  CHECK(decision.chunk_bytes >= 1 << 20);
}

TEST_CASE("predictions follow precision and kind, and are near what was timed") {
  const auto cpu = [](const cf::Decision& decision) {
    return seconds_on(cf::Backend::cpu, decision);
  };
  CHECK(cpu(on_h100<c128>({1, 2048})) > 1.3 * cpu(on_h100({1, 2048})));
  CHECK(cpu(on_h100<float, c64>({1, 2187})) > 1.5 * cpu(on_h100<float, c64>({1, 2160})));
  CHECK(cpu(on_h100({1, 1009})) > 3 * cpu(on_h100({1, 1024})));
  CHECK(cpu(on_h100({1, 2048})) == doctest::Approx(1.8e-6).scale(0).epsilon(0.3));
  CHECK(seconds_on(cf::Backend::gpu, on_h100({1, 1 << 23}, pinned)) ==
        doctest::Approx(2.6e-3).scale(0).epsilon(0.3));
}

TEST_CASE("options and policies hold under a profile") {
  CHECK(on_h100({150, 2048}, {.policy = cf::Policy::by_size()}).backend == cf::Backend::gpu);
  CHECK(on_h100<float, c64>({1, 2003}, {.policy = cf::Policy::by_size()}).backend ==
        cf::Backend::cpu);
  CHECK(on_h100({1, 1 << 23}, {.expected_runs = 1}).backend == cf::Backend::cpu);
  CHECK(on_h100({1, 512, 512, 512},
                {.memory = Memory::pinned, .threads = 2, .device_memory_limit = 256 << 20})
            .route == "out_of_core");
  CHECK(on_h100({1, 1000003}, {.device_memory_limit = 8 << 20}).route == "cpu");
  for (const cf::Candidate& candidate : on_h100({2048, 8192}, {.threads = 3}).candidates) {
    CHECK(candidate.threads <= 3);
  }
  const cf::Decision no_gpu =
      cf::decide<c64>({.shape = {1 << 23}}, {}, {.gpus = 0, .profile = recorded()});
  CHECK(no_gpu.backend == cf::Backend::cpu);
  CHECK(no_gpu.threads > 1);
}

TEST_CASE("any problem gets finite predictions, and the fastest is chosen") {
  std::mt19937_64 random(1);
  for (int i = 0; i < 40; ++i) {
    cf::Extents shape;
    for (int axis = 0; axis < 2 + i % 3; ++axis) {
      shape.push_back(static_cast<int>(1 + random() % (1U << random() % 12)));
    }
    const cf::Decision decision =
        i % 2 == 0 ? on_h100(shape, pinned) : on_h100<c128, double>(shape);
    CHECK(decision.route == decision.candidates.front().route);
    for (const cf::Candidate& candidate : decision.candidates) {
      CHECK((candidate.seconds > 0 && candidate.seconds < 1e6));
    }
  }
}

TEST_CASE(
    "a profile that is damaged, newer or from other hardware is ignored, with the reason, and left "
    "alone") {
  const Folder folder;
  const std::string whole = contents_of(recorded());
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "damaged"},
      {whole.substr(0, whole.size() / 2), "damaged"},
      {"[1, 2]", "damaged"},
      {std::string(100000, '['), "damaged"},
      {replaced(whole, "\"seconds\":[", "\"seconds\":[-1,"), "damaged"},
      {replaced(whole, "\"cores\":16", "\"cores\":1e99"), "damaged"},
      {replaced(whole, "\"version\":2", "\"version\":3"), "newer format 3"},
      {replaced(whole, R"("cpu":")", R"("cpu":"Another )"), "other hardware"}};
  for (const auto& [bytes, cause] : cases) {
    const Environment place("CROSSFFT_PROFILE",
                            folder.write(std::to_string(folder.file_count()), bytes));
    const cf::Plan<c64> plan({.shape = {64}});
    INFO(plan.decision().reason);
    CHECK(plan.decision().reason.find(cause) != std::string::npos);
    CHECK(cf::system_info().no_profile_reason.find(cause) != std::string::npos);
    CHECK(contents_of(cf::system_info().profile_path) == bytes);
  }
  REQUIRE(mkfifo((folder / "pipe").c_str(), 0600) == 0);
  check_refused("cannot be read",
                [&] { cf::decide<c64>({.shape = {64}}, {}, {.profile = folder / "pipe"}); });
}

TEST_CASE("tuning refuses, before it measures, a place it cannot or must not write") {
  const Folder folder;
  const std::string newer =
      folder.write("newer", replaced(contents_of(recorded()), "\"version\":2", "\"version\":3"));
  const auto never = [](double /*done*/, const std::string& /*doing*/) {
    FAIL("it began to measure");
  };
  check_refused("newer format", [&] { cf::tune(never, newer); });
  check_refused("cannot write the profile", [&] { cf::tune(never, newer + "/below"); });
  check_refused("not an ordinary file", [&] { cf::tune(never, folder / "."); });
}
