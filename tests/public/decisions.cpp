#include <cstdlib>

#include "tests/support/check.hpp"
#include "tests/support/files.hpp"

using namespace testing;
using cf::Backend;
using cf::Policy;

namespace {

const cf::Machine workstation{.cores = 16, .gpus = 1};
const cf::Transform large{.shape = {2048, 8192}, .axes = {1}};

Backend backend_for(const cf::Transform& transform, const cf::Options& options,
                    const cf::Machine& machine = workstation) {
  return cf::decide<c64>(transform, options, machine).backend;
}

}  // namespace

TEST_CASE("by_size gives the documented crossover, and so does automatic where it cannot measure") {
  cf::Options options;
  SUBCASE("automatic") {}
  SUBCASE("by_size") { options.policy = Policy::by_size(); }
  CHECK(backend_for({.shape = {1024}}, options) == Backend::cpu);
  CHECK(
      cf::decide<float, c64>({.shape = {1024, 1024}, .axes = {1}}, options, workstation).backend ==
      Backend::gpu);
  CHECK(backend_for(large, options) == Backend::gpu);
  CHECK(backend_for({.shape = {8, 1024, 1024}, .axes = {1, 2}}, options) == Backend::gpu);

  CHECK(backend_for({.shape = {8191}}, options) == Backend::cpu);
  CHECK(backend_for({.shape = {8192}}, options) == Backend::gpu);
  CHECK(backend_for({.shape = {2, 4095}, .axes = {1}}, options) == Backend::cpu);
  CHECK(backend_for({.shape = {2, 4096}, .axes = {1}}, options) == Backend::gpu);
  CHECK(backend_for({.shape = {1, 4096}, .axes = {1}},
                    {.policy = Policy::by_size({.batched_points = 1})}) == Backend::cpu);
  CHECK(backend_for({.shape = {4}}, {.policy = Policy::by_size(), .memory = cf::Memory::device}) ==
        Backend::gpu);
}

TEST_CASE("sporadic work does not start CUDA") {
  const cf::Decision once = cf::decide<c64>(large, {.expected_runs = 1}, workstation);
  CHECK(once.backend == Backend::cpu);
  CHECK(says(once, "starting CUDA"));
  CHECK(says(once, "would save about"));
  CHECK(!says(cf::decide<c64>(large, {.expected_runs = 1}, {.gpus = 0}), "would save"));
  CHECK(backend_for(large, {}) == Backend::gpu);
  CHECK(backend_for(large, {.expected_runs = 100000}) == Backend::gpu);
  CHECK(backend_for(large, {.expected_runs = 10}, {.cores = 16, .gpu_started = true}) ==
        Backend::gpu);
  CHECK(backend_for(large, {.policy = Policy::by_size(), .expected_runs = 1}) == Backend::gpu);
}

TEST_CASE("without room or a GPU the CPU runs it and says why, unless the policy insists") {
  const cf::Decision absent = cf::decide<c64>(large, {}, {.gpus = 0});
  CHECK(absent.backend == Backend::cpu);
  CHECK(says(absent, "no such GPU"));
  CHECK(backend_for({.shape = {1000003}}, {}, {.gpu_memory = 1 << 20}) == Backend::cpu);
  check_error(cf::Errc::no_device, "no such GPU",
              [] { backend_for(large, {.policy = Policy::gpu()}, {.gpus = 0}); });
  check_error(cf::Errc::no_device, "no such GPU",
              [] { backend_for(large, {.memory = cf::Memory::device}, {.gpus = 0}); });
}

TEST_CASE("this machine's plans agree with what it says of its GPUs") {
  const cf::SystemInfo system = cf::system_info();
  const cf::Plan<c64> plan({.shape = {8192}}, {.policy = Policy::by_size()});
  CHECK(system.gpus == cf::gpu_count());
  CHECK(plan.backend() == (system.gpus > 0 ? Backend::gpu : Backend::cpu));
  if (system.gpus > 0) return;
  CHECK(!system.no_gpu_reason.empty());
  CHECK(says(plan.decision(), system.no_gpu_reason));
  check_error(cf::Errc::no_device, system.no_gpu_reason,
              [] { cf::Plan<c64>({.shape = {8}}, {.policy = Policy::gpu()}); });
  check_error(cf::Errc::no_device, system.no_gpu_reason,
              [] { cf::Buffer<c64>(8, cf::Memory::device); });
}

TEST_CASE("threads are used where they pay, and within the limit") {
  const auto threads = [](const cf::Transform& transform, int limit) {
    return cf::decide<c64>(transform, {.policy = Policy::cpu(), .threads = limit}, workstation)
        .threads;
  };
  CHECK(threads({.shape = {1024}}, 0) == 1);
  CHECK(threads(large, 0) == 16);
  CHECK(threads(large, 3) == 3);
}

TEST_CASE("CROSSFFT_POLICY replaces automatic, and only it") {
  setenv("CROSSFFT_POLICY", "cpu", 1);
  CHECK(says(cf::decide<c64>(large, {}, workstation), "CROSSFFT_POLICY"));
  CHECK(backend_for(large, {}) == Backend::cpu);
  CHECK(backend_for(large, {.policy = Policy::by_size()}) == Backend::gpu);
  setenv("CROSSFFT_POLICY", "fastest", 1);
  check_refused("CROSSFFT_POLICY is \"fastest\"", [] { backend_for(large, {}); });
  unsetenv("CROSSFFT_POLICY");
}

TEST_CASE("CROSSFFT_LOG=1 prints a line for each route that is prepared, and nothing else does") {
  const auto log_under = [](const char* value) {
    const Environment setting("CROSSFFT_LOG", value);
    return printed_errors([] {
      const cf::Plan<float, c64> plan({.shape = {4, 16}, .axes = {1}},
                                      {.policy = Policy::cpu(), .engine = cf::Engine::simd});
      std::vector<c64> bins(plan.output_size());
      plan.execute(std::vector<float>(64), bins);
    });
  };
  CHECK(log_under("1") ==
        "crossfft: real forward f32 16, batch 4, host to host: cpu, route cpu, engine simd, 1 "
        "thread: the "
        "policy asks for the CPU\n");
  CHECK(log_under("0").empty());
  CHECK(log_under("").empty());
}

TEST_CASE("the options name the engine, and the environment replaces only automatic") {
  const auto engine_of = [](cf::Engine engine, std::int64_t rows = 2) {
    return cf::Plan<c64>({.shape = {rows, 1009}, .axes = {1}},
                         {.policy = cf::Policy::cpu(), .engine = engine})
        .decision()
        .engine;
  };
  CHECK(engine_of(cf::Engine::automatic) == "simd");
  CHECK(engine_of(cf::Engine::simd) == "simd");
  CHECK(engine_of(cf::Engine::simd, 0) == "");
  check_refused("engine is 3", [&] { engine_of(static_cast<cf::Engine>(3)); });

  const Environment unknown("CROSSFFT_ENGINE", "mkl");
  check_refused("CROSSFFT_ENGINE is \"mkl\", but must be simd or fftw",
                [&] { engine_of(cf::Engine::automatic); });
  const Environment fftw("CROSSFFT_ENGINE", "fftw");
  CHECK(engine_of(cf::Engine::simd) == "simd");
  for (const cf::Engine engine : {cf::Engine::automatic, cf::Engine::fftw}) {
    if (has_fftw()) {
      CHECK(engine_of(engine) == "fftw");
    } else {
      check_error(cf::Errc::unsupported, "no CPU engine called fftw", [&] { engine_of(engine); });
    }
  }
}
