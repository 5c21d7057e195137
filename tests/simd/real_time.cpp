// The vector engine's real-time guarantee. It is a program apart, since it replaces the allocator.
#include <dlfcn.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <crossfft/spectral.hpp>

#include "tests/support/check.hpp"

using namespace testing;

namespace {

int forbidden_calls = 0;

/// From here on, any system call but leaving ends the process.
bool forbid_system_calls() {
  std::array<sock_filter, 4> rules{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_exit_group, 0, 1),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
                                    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)}};
  const sock_fprog program{rules.size(), rules.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0;
}

bool is_real_time(const std::function<void()>& work) {
  return succeeds_in_child([&] {
    if (!forbid_system_calls()) return false;
    forbidden_calls = 0;
    work();
    return forbidden_calls == 0;
  });
}

const cf::Options real_time{.policy = cf::Policy::cpu(), .threads = 1, .engine = cf::Engine::simd};

/// From its first run on, and with arrays that are not aligned.
template <class In, class Out>
void check_plan(const auto& plan) {
  const std::vector<In> in(plan.input_size() + 1, In{1});
  std::vector<Out> out(plan.output_size() + 1);
  CHECK(is_real_time([&] { plan.execute(std::span(in).subspan(1), std::span(out).subspan(1)); }));
}

template <class In, class Out = In>
void check_transform(const cf::Transform& transform) {
  INFO(transform.shape.back(), " points, rank ", transform.shape.size());
  check_plan<In, Out>(cf::Plan<In, Out>(transform, real_time));
}

}  // namespace

#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
// NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
extern "C" {
void* __libc_malloc(std::size_t bytes);
void* __libc_memalign(std::size_t alignment, std::size_t bytes);

void* malloc(std::size_t bytes) noexcept {
  ++forbidden_calls;
  return __libc_malloc(bytes);
}
void* aligned_alloc(std::size_t alignment, std::size_t bytes) noexcept {
  ++forbidden_calls;
  return __libc_memalign(alignment, bytes);
}
int pthread_mutex_lock(pthread_mutex_t* mutex) noexcept {
  ++forbidden_calls;
  return reinterpret_cast<decltype(&pthread_mutex_lock)>(dlsym(RTLD_NEXT, "pthread_mutex_lock"))(
      mutex);
}
}
// NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name)
#endif

TEST_CASE("an allocation, a lock and a system call are each noticed") {
  CHECK(is_real_time([] {}));
  CHECK(!is_real_time([] { cf::Buffer<float>(8); }));
  CHECK(!is_real_time([] { std::mutex().lock(); }));
  CHECK(!is_real_time([] { syscall(SYS_getppid); }));
}

TEST_CASE("a transform on one thread takes no lock, allocates nothing and makes no system call") {
  for (const std::int64_t n : {1, 16, 61, 1000, 1009, 4096, 65537, 1 << 20}) {
    check_transform<c64>({.shape = {n}});
    check_transform<c128, double>({.shape = {2, n}, .axes = {1}});
    check_transform<std::int16_t, c64>({.shape = {n, 2}, .axes = {0}});
  }
  check_transform<float>({.shape = {48, 50}, .kind = cf::Kind::dct2});
  check_transform<c64, float>({.shape = {3, 20, 64, 66}, .axes = {1, 2, 3}});
  check_transform<float, c64>({.shape = {256}, .in_shape = {100}});

  cf::NdArray<c64> image({8, 16}), bins({8, 16});
  const cf::Plan shaped(image, bins, {}, real_time);
  CHECK(is_real_time([&] { shaped.execute(image, bins); }));

  // Results that land on other rows' input, which is set aside first.
  const cf::Plan<c64> turning(
      {.shape = {30, 30}, .axes = {1}, .out_strides = {1, 30}, .in_place = true}, real_time);
  std::vector<c64> data(900);
  CHECK(is_real_time([&] { turning.execute(data); }));
}

TEST_CASE("nor does a spectral plan") {
  const cf::Samples signal{{2, 20000}};
  check_plan<std::int16_t, float>(cf::Welch<std::int16_t>(signal, {.segment = 1000}, real_time));
  check_plan<float, c64>(cf::Stft<float>(signal, {.segment = 256}, real_time));
  check_plan<float, float>(cf::Convolver<float>(signal, std::vector<float>(33, 1), {}, real_time));
  check_plan<float, float>(cf::Welch<float>(signal, {.average = cf::Average::median}, real_time));
  check_plan<float, float>(cf::Envelope<float>(signal, {}, real_time));
}

TEST_CASE("nor does a prepared stream, whatever its options") {
  cf::ConvolverStream<float> reverb(2, std::vector<float>(2 * 20000, 1),
                                    {.mode = cf::Mode::same, .per_channel = true});
  reverb.prepare(64);
  const std::vector<float> in(2 * 100, 1);
  std::vector<float> out(2 * 20000);
  CHECK(is_real_time([&] {
    for (std::size_t i = 0; i < 800; ++i) {
      reverb.push_into(std::span(in).first(2 * (i % 100)), out);
      if (i == 600) reverb.finish_into(out);
    }
  }));
}

int main(int argc, char** argv) {
  std::string obstacle = sanitized ? "sanitizers allocate and call the system themselves" : "";
  if (obstacle.empty() && !succeeds_in_child(forbid_system_calls)) {
    obstacle = "this system cannot filter system calls";
  }
  return run_tests(argc, argv, obstacle);
}
