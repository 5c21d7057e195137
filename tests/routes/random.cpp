#include "tests/support/generator.hpp"

using namespace testing;

TEST_CASE("random problems match the reference, and leave all else alone") {
  const Index first = setting("CROSSFFT_TEST_SEED", 1);
  const Index count = setting("CROSSFFT_TEST_CASES", 2000);
  for (Index seed = first; seed < first + count; ++seed) {
    const Case c = random_case(seed);
    const std::string description = c.text();
    INFO("again with CROSSFFT_TEST_SEED=" << seed << " CROSSFFT_TEST_CASES=1: " << description);
    CHECK_NOTHROW(Trial(c).verify(seed));
  }
}
