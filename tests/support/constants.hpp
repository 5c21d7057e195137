#pragma once

#include <algorithm>

#include "tests/support/check.hpp"

namespace testing {

/// Whether each row of `n` bins is the spectrum of a constant.
inline bool is_dc_only(cf::View<const c64> spectra, std::size_t n, float level) {
  std::vector<c64> bins(spectra.size());
  cf::copy(spectra, bins);
  std::size_t j = 0;
  const float dc = level * static_cast<float>(n);
  return std::all_of(bins.begin(), bins.end(), [&](c64 bin) {
    return std::abs(bin - (j++ % n == 0 ? dc : 0.0F)) < 1e-5F * dc;
  });
}

}  // namespace testing
