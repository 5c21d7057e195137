#include <malloc.h>

#include "tests/support/generator.hpp"

using namespace testing;

namespace {

/// A random memory limit may be too tight for any route, and the case then runs without it.
Trial planned(Case c) {
  try {
    return Trial(c);
  } catch (const cf::Error& error) {
    if (c.device_memory_limit == 0 || error.code() != cf::Errc::out_of_memory) throw;
  }
  c.device_memory_limit = 0;
  return Trial(c);
}

void check_random_cases(Size size, Index usual_count) {
  on_seeds(usual_count, [&](Index seed) {
    const Case c = random_case(seed, size);
    const std::string description = c.text();
    INFO(description);
    CHECK_NOTHROW(planned(c).verify(seed));
  });
}

}  // namespace

TEST_CASE("random problems match the reference, and leave all else alone") {
  check_random_cases(Size::small, 2000);
}

TEST_CASE("large random problems do so on any number of threads" * doctest::test_suite("large")) {
  // Fresh pages for each array would take a third of the time.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  check_random_cases(Size::large, sanitized ? 8 : (subject() == Subject::cpu ? 250 : 100));
}
