#pragma once

#include <algorithm>

#include "tests/support/check.hpp"

namespace testing {

inline bool flattens_impulse(const cf::Plan<c64>& plan) {
  std::vector<c64> impulse(plan.input_size());
  std::vector<c64> spectrum(plan.output_size());
  impulse[0] = 1;
  plan.execute(impulse, spectrum);
  return std::all_of(spectrum.begin(), spectrum.end(),
                     [](c64 bin) { return std::abs(bin - 1.0F) < 1e-4; });
}

}  // namespace testing
