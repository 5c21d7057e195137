// The drop-in's choice between FFTW and the GPU, on made-up times.
#include "interop/fftw3/arbiter.hpp"

#include "tests/support/check.hpp"

using crossfft::fftw3::Arbiter;

namespace {

/// Runs of that length on FFTW before the move; -1 if it never comes.
int runs_before_moving(Arbiter& arbiter, double seconds, double unpaid) {
  for (int runs = 0; runs < 100000; ++runs) {
    if (arbiter.should_move(unpaid)) return runs;
    unpaid -= arbiter.count_fftw(seconds);
  }
  return -1;
}

constexpr std::int64_t bytes = 400'000'000;  // 10 ms on a good link

}  // namespace

TEST_CASE("a problem moves once the time lost would have paid for it") {
  Arbiter cold(bytes, 16);
  CHECK(runs_before_moving(cold, 0.04, Arbiter::start_seconds) == 23);
  Arbiter warm(bytes, 16);
  CHECK(runs_before_moving(warm, 0.02, 0) == 5);
  Arbiter on_one_core(bytes, 1);
  CHECK(runs_before_moving(on_one_core, 0.04, 0) == -1);
  CHECK(!cold.is_repaid_at_once(0x1p23 * 24));
  CHECK(cold.is_repaid_at_once(0x1p26 * 27));
}

TEST_CASE("a pause of the program is not taken for FFTW's slowness") {
  Arbiter arbiter(bytes, 16);
  arbiter.count_fftw(0.005);
  CHECK(arbiter.count_fftw(30) == 0);
  CHECK(!arbiter.should_move(0));
}

TEST_CASE("a GPU is left if it is slower, but not for one slow run") {
  Arbiter arbiter(bytes, 16);
  arbiter.count_fftw(0.04);
  for (const double seconds : {5.0, 0.01, 5.0, 0.01, 0.01}) CHECK(arbiter.count_gpu(seconds));
  for (int run = 0; run < 1000; ++run) arbiter.count_gpu(0.01);
  int runs = 0;
  while (runs < 1000 && arbiter.count_gpu(0.08)) ++runs;
  CHECK(runs == 10);
}
