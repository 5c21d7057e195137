// What a program sets for its threads or its whole process. It is a program apart, since these
// tests need a heap with nothing to spare, and OpenMP's runtime.
#include <sched.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <cfenv>

#include "tests/support/check.hpp"
#include "tests/support/files.hpp"

using namespace testing;

namespace {

const cf::Options on_cpu{.policy = cf::Policy::cpu()};
const cf::Transform batch{.shape = {512, 1024}, .axes = {1}};

std::vector<c64> transformed(const cf::Plan<c64>& plan, float size = 1) {
  std::vector<c64> in(plan.input_size());
  std::vector<c64> out(plan.output_size());
  for (std::size_t j = 0; j < in.size(); ++j) in[j] = size * static_cast<float>(1 + j % 7);
  plan.execute(in, out);
  return out;
}

cpu_set_t mask_of(pid_t thread) {
  cpu_set_t mask;
  sched_getaffinity(thread, sizeof(mask), &mask);
  return mask;
}

void bind_to_one_core() {
  cpu_set_t mask{};
  CPU_SET(sched_getcpu(), &mask);
  sched_setaffinity(0, sizeof(mask), &mask);
}

/// Whether the library has threads, all of which come to have that mask as they work.
bool workers_get(const cpu_set_t& expected, const cf::Plan<c64>& plan) {
  for (int round = 0; round < 100; ++round) {
    int right = 0;
    int wrong = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
      if (contents_of(task.path() / "comm") != "crossfft\n") continue;
      const cpu_set_t mask = mask_of(std::stoi(task.path().filename()));
      ++(CPU_EQUAL(&mask, &expected) ? right : wrong);
    }
    if (right > 0 && wrong == 0) return true;
    transformed(plan);
  }
  return false;
}

/// Of this program when it is started anew with that setting.
int cores_under(const std::string& setting) {
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  const int status = std::system((setting + " '" + self + "' --cores").c_str());
  return WEXITSTATUS(status);
}

void cap_address_space(rlim_t bytes) {
  const rlimit cap{bytes, RLIM_INFINITY};
  setrlimit(RLIMIT_AS, &cap);
}

rlim_t address_space_used() { return std::stoul(contents_of("/proc/self/statm")) * getpagesize(); }

bool answers_or_lacks_memory(const cf::Transform& transform, cf::Engine engine,
                             std::size_t spare_bytes) {
  const std::size_t n = transform.shape.back();
  std::vector<c128> in(transform.shape.front() * n, 1);
  std::vector<c128> out(in.size());
  const auto attempt = [&](rlim_t bytes) {
    cap_address_space(bytes);
    cf::Plan<c128>(transform, {.policy = cf::Policy::cpu(), .threads = 2, .engine = engine})
        .execute(in, out);
  };
  try {
    attempt(address_space_used() + spare_bytes);
  } catch (const cf::Error& error) {
    if (error.code() != cf::Errc::out_of_memory) throw;
    attempt(RLIM_INFINITY);
    if (cf::fft(std::vector<c64>(4099, 1))[0].real() < 4098) return false;
  }
  return std::abs(out[out.size() - n] - static_cast<double>(n)) + std::abs(out.back()) < 1e-8;
}

}  // namespace

TEST_CASE("memory that runs out while a route is chosen is an error too") {
  if (sanitized) return skip("a sanitizer needs address space of its own");
  for (const int spare_pages : {2, 4, 8, 16}) {
    CHECK(succeeds_in_child([&] {
      void* const spare = std::malloc(4096 * static_cast<std::size_t>(spare_pages));
      cap_address_space(address_space_used());
      // NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the child ends
      for (void* volatile block = spare; block != nullptr;) block = std::malloc(256);
      std::free(spare);
      try {
        return cf::Plan<c64>({.shape = {8192}}, {.threads = 1}).input_size() == 8192;
      } catch (const cf::Error& error) {
        return error.code() == cf::Errc::out_of_memory;
      }
    }));
  }
}

TEST_CASE("the cost check starts no thread that the plan would not, and no GPU for quick work") {
  const auto thread_count = [] {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  };
  CHECK(succeeds_in_child([&] {
    const auto before = thread_count();
    const cf::Plan<c64> small({.shape = {8191}}, {.threads = 1});
    const cf::Plan<c64> checked({.shape = {512, 16}, .axes = {1}}, {.threads = 1});
    return thread_count() == before && small.decision().candidates.empty() &&
           !checked.decision().candidates.empty() &&
           cf::decide<c64>({.shape = {8}}).gpu_start_seconds > 0;
  }));
}

TEST_CASE(
    "memory that runs out within an engine is an error, after which the library still works") {
  if (sanitized) return skip("sanitizers reserve more address space than the cap");
  for (std::size_t step = 1; step <= 48; ++step) {
    INFO(step);
    for (const cf::Engine engine : {cf::Engine::simd, cf::Engine::fftw}) {
      if (engine == cf::Engine::fftw && !has_fftw()) continue;
      CHECK(succeeds_in_child([&] {
        return answers_or_lacks_memory({.shape = {8, 50021}, .axes = {1}}, engine, step << 19);
      }));
      CHECK(succeeds_in_child([&] {
        return answers_or_lacks_memory({.shape = {1, 4099}}, engine, step << 15);
      }));
    }
  }
}

TEST_CASE("memory that runs out among a plan's small tables is the same error") {
  if (sanitized) return skip("sanitizers reserve more address space than the cap");
  for (rlim_t step = 1; step <= 48; ++step) {
    INFO(step);
    CHECK(succeeds_in_child([&] {
      cap_address_space(address_space_used() + (step << 16));
      try {
        return cf::Plan<c64>({.shape = {32768, 64}, .axes = {0}}, on_cpu).input_size() > 0;
      } catch (const cf::Error& error) {
        return error.code() == cf::Errc::out_of_memory;
      }
    }));
  }
}

TEST_CASE("a long length with a middling prime factor needs little memory") {
  if (sanitized) return skip("sanitizers reserve more address space than the cap");
  CHECK(succeeds_in_child([] {
    cap_address_space(address_space_used() + (200 << 20));
    return cf::Plan<c128>({.shape = {37 << 17}}, {.policy = cf::Policy::cpu(), .threads = 1})
               .input_size() > 0;
  }));
}

TEST_CASE("a measurement that runs out of memory spoils no later transform") {
  if (sanitized) return skip("sanitizers reserve more address space than the cap");
  if (cf::system_info().cpu_library.find("private") == std::string::npos) {
    return skip("only a private FFTW survives that");
  }
  for (const rlim_t kilobytes : {3400, 3700, 4000, 4300}) {
    INFO(kilobytes);
    CHECK(succeeds_in_child([&] {
      constexpr std::size_t prime = 257;  // one for Rader's algorithm
      cap_address_space(address_space_used() + kilobytes * 1024);
      try {
        cf::Plan<c128>({.shape = {prime * 256}}, {.policy = cf::Policy::cpu(),
                                                  .effort = cf::Effort::measure,
                                                  .threads = 1,
                                                  .engine = cf::Engine::fftw});
      } catch (const cf::Error& error) {
        if (error.code() != cf::Errc::out_of_memory) throw;
      }
      cap_address_space(RLIM_INFINITY);
      const Environment engine("CROSSFFT_ENGINE", "fftw");
      return std::abs(cf::fft(std::vector<c128>(prime, 1))[1]) < 1e-12;
    }));
  }
}

TEST_CASE("workers have the process's cores, whichever thread was bound when they began") {
  if (sanitized) return skip("sanitizers do not support threads after a fork");
  if (cf::cpu_count() < 2) return skip("it needs two cores");
  const cpu_set_t all = mask_of(0);
  CHECK(succeeds_in_child([&] {
    cf::Plan<c64> plan;
    on_threads(1, [&](int /*thread*/) {
      bind_to_one_core();
      transformed(plan = cf::Plan<c64>(batch, on_cpu));
    });
    return workers_get(all, plan);
  }));
  CHECK(succeeds_in_child([&] {
    const cf::Plan<c64> plan(batch, on_cpu);
    bind_to_one_core();
    return workers_get(all, plan);
  }));

  // A child that is given one core stays within it, until it is given more.
  const cf::Plan<c64> inherited(batch, on_cpu);
  CHECK(succeeds_in_child([&] {
    bind_to_one_core();
    const bool stays = cf::cpu_count() == 1 && workers_get(mask_of(0), inherited);
    sched_setaffinity(0, sizeof(all), &all);
    return stays && workers_get(all, cf::Plan<c64>(batch, on_cpu));
  }));
}

TEST_CASE("questions and small plans before the main thread is bound give the workers no cores") {
  if (sanitized) return skip("sanitizers do not support threads after a fork");
  if (cf::cpu_count() < 2) return skip("it needs two cores");
  const cf::Plan<c64> inherited(batch, on_cpu);
  CHECK(succeeds_in_child([&] {
    cf::cpu_count();
    transformed(cf::Plan<c64>({.shape = {64}}, on_cpu));
    bind_to_one_core();
    return workers_get(mask_of(0), inherited);
  }));
}

TEST_CASE("OpenMP's binding of the main thread takes no core away, but taskset does") {
#ifndef _OPENMP
  return skip("the compiler has no OpenMP");
#endif
  if (cf::cpu_count() < 2) return skip("it needs two cores");
  for (const char* setting : {"OMP_PROC_BIND=true", "OMP_PLACES=cores"}) {
    CHECK(cores_under(setting) == std::min(cf::cpu_count(), 100));
    CHECK(succeeds_in_child([&] { return bind_to_one_core(), cores_under(setting) == 1; }));
  }
}

TEST_CASE("every thread of a plan computes in the caller's floating-point mode") {
  if (cf::cpu_count() < 2) return skip("it needs two cores");
  const cf::Plan<c64> threaded(batch, on_cpu);
  REQUIRE(threaded.decision().threads > 1);
  const std::vector<c64> usual = transformed(threaded, 1e-38F);
  const auto check = [&](const std::function<void()>& set_mode) {
    set_mode();
    const std::vector<c64> first = transformed(threaded, 1e-38F);
    int changes = 0;
    for (int run = 0; run < 20; ++run) {
      const std::vector<c64> again = transformed(threaded, 1e-38F);
      // Every seventh row is alike, whichever thread had it.
      constexpr std::size_t period = 7 * 1024;
      changes += std::equal(again.begin() + period, again.end(), first.begin()) ? 0 : 1;
    }
    std::fesetenv(FE_DFL_ENV);
    CHECK(changes == 0);
    CHECK(first != usual);
    CHECK(transformed(threaded, 1e-38F) == usual);
  };
  check([] { std::fesetround(FE_UPWARD); });
#if defined(__x86_64__)
  constexpr unsigned flush_to_zero = 0x8040;
  check([] { __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | flush_to_zero); });
#endif
}

int main(int argc, char** argv) {
  if (argc < 2 || std::string_view(argv[1]) != "--cores") return run_tests(argc, argv);
  int cores = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(1)
#endif
  cores = cf::cpu_count();
  return std::min(cores, 100);
}
