// The drop-in's choice of a side, on made-up times.
#include "interop/fftw3/arbiter.hpp"

#include "tests/support/check.hpp"

using namespace crossfft::fftw3;

namespace {

constexpr Forecast forecast{
    .cpu_seconds = 0.02, .gpu_seconds = 0.01, .start_seconds = 0.7, .plan_seconds = 0.045};

/// Runs of that length on the CPU before the move; -1 if it never comes.
int runs_before_moving(double seconds, double start_seconds) {
  Account account;
  for (int runs = 0; runs < 100000; ++runs) {
    if (account.should_move(forecast, start_seconds - account.lost(forecast))) return runs;
    account.count_cpu(Side::fftw, seconds, 1);
  }
  return -1;
}

struct Verdict {
  Side winner;
  int runs_on_loser;
};

/// `seconds(side, run)` counts the runs of both sides together.
template <class Seconds>
Verdict try_out(double earlier_on_fftw, const Seconds& seconds) {
  Trial trial(earlier_on_fftw);
  std::array<int, 2> runs{};
  for (int run = 0; !trial.is_over(); ++run) {
    ++runs[trial.side() == Side::simd ? 1 : 0];
    trial.count(trial.side(), seconds(trial.side(), run));
  }
  return {trial.side(), runs[trial.side() == Side::simd ? 0 : 1]};
}

Verdict try_steady(double fftw, double simd) {
  return try_out(fftw, [=](Side side, int /*run*/) { return side == Side::simd ? simd : fftw; });
}

}  // namespace

TEST_CASE("the simd engine is kept only if it is faster, and a clear case ends soon") {
  for (const double fftw : {1e-6, 1e-3, 1.0}) {
    CHECK(try_steady(fftw, 0.5 * fftw).winner == Side::simd);
    CHECK(try_steady(fftw, 0.5 * fftw).runs_on_loser == 0);
    CHECK(try_steady(fftw, 0.95 * fftw).winner == Side::simd);
    CHECK(try_steady(fftw, fftw).winner == Side::fftw);
    CHECK(try_steady(fftw, 2 * fftw).winner == Side::fftw);
  }
  CHECK(try_steady(1, 2).runs_on_loser == 2);
}

TEST_CASE("a trial is not decided by a slow first run, or by a machine that has slowed down") {
  const auto touches_memory = [](Side side, int run) {
    return side == Side::fftw ? 0.1 : (run == 0 ? 0.5 : 0.07);
  };
  CHECK(try_out(0.1, touches_memory).winner == Side::simd);
  CHECK(try_out(1e-3, [](Side side, int) { return side == Side::fftw ? 3e-3 : 2e-3; }).winner ==
        Side::simd);
}

TEST_CASE("a problem moves to the GPU once the time lost would have paid for it") {
  CHECK(runs_before_moving(0.04, 0.7) == 23);
  CHECK(runs_before_moving(0.02, 0) == 4);
  CHECK(runs_before_moving(0.011, 0) == -1);
  CHECK(!forecast.is_repaid_at_once());
  CHECK(Forecast{1, 0.1, 0.7, 0.05}.is_repaid_at_once());
  CHECK(!Forecast{}.is_repaid_at_once());
}

TEST_CASE("the GPU must beat the faster of the CPU's sides, however long the program paused") {
  Account account;
  account.count_cpu(Side::fftw, 0.1, 1);
  CHECK(account.would_gain(forecast));
  account.count_cpu(Side::simd, 0.005, 1);
  CHECK(account.count_cpu(Side::simd, 30, 1) == 0.005);
  CHECK(!account.should_move(forecast, 0));
}

TEST_CASE("a GPU is left if it is slower, but not for one slow run") {
  Account account;
  account.count_cpu(Side::fftw, 0.04, 1);
  for (const double seconds : {5.0, 0.01, 5.0, 0.01, 0.01}) CHECK(account.count_gpu(seconds));
  for (int run = 0; run < 1000; ++run) account.count_gpu(0.01);
  int runs = 0;
  while (runs < 1000 && account.count_gpu(0.08)) ++runs;
  CHECK(runs == 10);
}
