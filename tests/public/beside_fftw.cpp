// Life inside a program that uses FFTW itself.
#include <fftw3.h>

#include <atomic>

#include "tests/public/impulse.hpp"

using namespace testing;

namespace {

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
      CHECK_NOTHROW(CHECK(flattens_impulse(
          round % 10 == 0
              ? shared.inverse().inverse()
              : cf::Plan<c64>({.shape = {n}},
                              {.policy = policy,
                               .engine = thread % 2 == 0 ? cf::Engine::simd : cf::Engine::fftw}))));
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
  CHECK(flattens_impulse(cf::Plan<c64>({.shape = {1 << 18}},
                                       {.policy = cf::Policy::cpu(), .engine = cf::Engine::fftw})));
  CHECK(fftwf_planner_nthreads() == 5);
  fftwf_plan_with_nthreads(1);
}

TEST_CASE("FFTW's complex type is adapted") {
  fftw_complex* const raw = fftw_alloc_complex(1);
  *cf::as_complex(raw) = {5, 6};
  CHECK(raw[0][1] == 6);
  fftw_free(raw);
}
