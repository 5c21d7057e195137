// Life inside a program that has its own ideas.
#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <span>

#include "tests/public/impulse.hpp"

using namespace testing;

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
