#pragma once

#include "tests/support/checked_plan.hpp"

namespace testing {

/// Small problems have the oddest layouts. Large ones have 2^16 to 2^22 elements and 2 to 64
/// threads, however many cores there are.
enum class Size { small, large };

/// A valid problem, and a route of the subject for it. One seed gives one case on every machine.
Case random_case(std::uint64_t seed, Size size);

}  // namespace testing
