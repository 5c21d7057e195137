#pragma once

#include "tests/support/trial.hpp"

namespace testing {

/// A valid problem, and a route of the subject for it. One seed gives one case on every machine.
Case random_case(std::uint64_t seed);

}  // namespace testing
