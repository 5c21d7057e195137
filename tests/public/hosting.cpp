// Life inside a program that has its own ideas.
#include <fftw3.h>
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <span>

#include "tests/support/check.hpp"

using namespace testing;

namespace {

bool shares_fftw() { return cf::system_info().cpu_library.find("shared") != std::string::npos; }

bool flattens_impulse(const cf::Plan<c64>& plan) {
  std::vector<c64> impulse(plan.input_size());
  std::vector<c64> spectrum(plan.output_size());
  impulse[0] = 1;
  plan.execute(impulse, spectrum);
  return std::all_of(spectrum.begin(), spectrum.end(),
                     [](c64 bin) { return std::abs(bin - 1.0F) < 1e-4; });
}

bool own_fftw_works(int n) {
  std::vector<c64> data(n);
  data[0] = 1;
  auto* const raw = reinterpret_cast<fftwf_complex*>(data.data());
  fftwf_plan plan = fftwf_plan_dft_1d(n, raw, raw, FFTW_FORWARD, FFTW_ESTIMATE);
  fftwf_execute(plan);
  fftwf_destroy_plan(plan);
  fftwf_forget_wisdom();
  return std::abs(data.back() - 1.0F) < 1e-4;
}

}  // namespace

TEST_SUITE_BEGIN("threads");

TEST_CASE("16 threads work beside one that uses FFTW itself") {
  if (shares_fftw()) {
    return skip("this build shares its FFTW, and with it the wisdom, with the program");
  }
  const cf::Policy policy = cf::Policy::by_size({.large_points = 480});
  const cf::Plan<c64> shared({.shape = {1 << 14}}, {.policy = policy});
  std::atomic<int> working{16};
  on_threads(17, [&](int thread) {
    if (thread == 16) {
      for (int n = 2; working > 0; n = n % 500 + 2) CHECK(own_fftw_works(n));
      return;
    }
    for (int round = 0; round < (sanitized ? 20 : 200); ++round) {
      const int n = 2 + (thread * 31 + round * 7) % 499;
      CHECK_NOTHROW(CHECK(
          flattens_impulse(round % 10 == 0 ? shared.inverse().inverse()
                                           : cf::Plan<c64>({.shape = {n}}, {.policy = policy}))));
      CHECK_NOTHROW(CHECK(flattens_impulse(shared)));
      CHECK(cf::fft(std::vector<c64>(n % 70 + 1, 1))[0].real() == doctest::Approx(n % 70 + 1));
      if (round % 50 == 7) cf::clear_plan_cache();
    }
    --working;
  });
}

TEST_SUITE_END();

TEST_CASE("the program's FFTW settings are left as found") {
  fftwf_init_threads();
  fftwf_plan_with_nthreads(5);
  CHECK(flattens_impulse(cf::Plan<c64>({.shape = {1 << 18}}, {.policy = cf::Policy::cpu()})));
  CHECK(fftwf_planner_nthreads() == 5);
  fftwf_plan_with_nthreads(1);
}

TEST_CASE("over 100,000 one-call transforms of ever-changing sizes, memory stays flat") {
  if (sanitized) return skip("sanitizers replace the allocator that is asked");
  if (shares_fftw()) return skip("a shared FFTW remembers every size");
  const auto in_use = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  const std::vector<c64> flat(4000, 1);
  std::size_t settled = 0;
  std::size_t most = 0;
  int wrong = 0;
  for (int call = 0; call < 100000; ++call) {
    // No pair of sizes comes twice, and every 25th call brings a length never seen.
    const int n = call % 25 == 0 ? 2 + call / 25 : 2 + call % 64;
    const std::size_t bins = call % 25 == 0 ? n / 2 + 1 : 40 + call / 64;
    wrong += std::abs(cf::irfft(std::span(flat).first(bins), n)[0] - 1) < 1e-4 ? 0 : 1;
    if (call % 100 == 0) most = std::max(most, in_use());
    if (call == 20000) settled = most;
  }
  CHECK(wrong == 0);
  CHECK(most < settled + (1 << 20));
}

TEST_CASE("a child forked while other threads plan can plan too") {
  if (sanitized) return skip("sanitizers do not support threads after a fork");
  std::atomic<bool> forking{true};
  const cf::Options on_cpu{.policy = cf::Policy::cpu()};
  on_threads(3, [&](int thread) {
    for (int n = 1000; thread > 0 && forking; n = n % 3000 + 1) cf::fft(std::vector<c64>(n));
    for (int round = 0; thread == 0 && round < 20; ++round) {
      CHECK(succeeds_in_child([&] {
        return flattens_impulse(cf::Plan<c64>({.shape = {512, 512}}, on_cpu)) &&
               cf::fft(std::vector<c64>(4, 1))[0] == c64(4);
      }));
    }
    if (thread == 0) forking = false;
  });
}
