#include <malloc.h>

#include <map>
#include <set>

#include "dispatch/backends.hpp"
#include "routes/sizes.hpp"
#include "tests/support/generator.hpp"

using namespace testing;

namespace {

constexpr Index large_cases = 250;

/// Whether a route may refuse the case's memory limit. It keeps several transforms in flight, and
/// cuFFT's work area for a prime length is many times the transform. Transforms that interfere
/// need room for the whole batch, unless they go out of core.
bool is_tightly_limited(const Case& c) {
  const cf::core::Problem p = c.problem();
  return c.device_memory_limit > 0 &&
         (c.device_memory_limit < 64 * p.item_bytes() ||
          (transforms_interfere(p) &&
           c.target.choice.kind != cf::dispatch::RouteKind::out_of_core));
}

/// A case that is refused for a tight limit runs without it. A route for mixed memory is prepared
/// on first use, so its refusal comes after planning.
double verify(Case c, Index seed) {
  try {
    return CheckedPlan(c).verify(seed);
  } catch (const cf::Error& error) {
    if (error.code() != cf::Errc::out_of_memory || !is_tightly_limited(c)) throw;
  }
  c.device_memory_limit = 0;
  return CheckedPlan(c).verify(seed);
}

void check_random_cases(Size size, Index usual_count) {
  on_seeds(usual_count, [&](Index seed) {
    const Case c = random_case(seed, size);
    const std::string description = c.text();
    INFO(description);
    CHECK_NOTHROW(verify(c, seed));
  });
}

}  // namespace

TEST_CASE("random problems match the reference, and leave all else alone") {
  check_random_cases(Size::small, sanitized ? 500 : 2000);
}

TEST_CASE("large random problems do so on any number of threads" * doctest::test_suite("large")) {
  // Fresh pages for each array would take a third of the time.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  check_random_cases(Size::large, sanitized ? 8 : (subject() == Subject::cpu ? large_cases : 50));
}

TEST_CASE("the large problems lie on both sides of the CPU's thresholds" *
          doctest::test_suite("once")) {
  namespace sizes = cf::routes::sizes;
  std::map<std::string, std::set<bool>> sides;
  for (Index seed = 1; seed <= large_cases; ++seed) {
    const Case c = random_case(seed, Size::large);
    const cf::core::Problem p = c.problem();
    const int threads = c.target.choice.threads;
    sides["threads share a transform"].insert(p.batch() < threads);
    sides["several transforms in a tile"].insert(2 * p.item_bytes() <= sizes::cpu_tile_bytes);
    sides["two passes"].insert(
        std::ranges::any_of(cf::dispatch::backends().engines, [&](const auto* engine) {
          return engine->prefers_two_passes(p, cf::Effort::quick) || (!has_fftw() && p.rank() > 1);
        }));
    sides["a row beyond the cache"].insert(p.rank() == 1 && p.item_bytes() > 4 * cf::core::MiB);
    sides["set aside"].insert(transforms_interfere(p));
    sides["streamed"].insert(!p.in_place && p.out.bytes() >= sizes::cpu_streaming_bytes &&
                             p.item_bytes() <= sizes::cpu_streamed_item_bytes);
  }
  for (const auto& side : sides) CHECK_MESSAGE(side.second.size() == 2, side.first);
}
