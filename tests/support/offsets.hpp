#pragma once

#include <crossfft/extents.hpp>
#include <vector>

namespace testing {

/// Where each element of an array lies, in row-major order.
inline std::vector<std::int64_t> offsets_of(const crossfft::Extents& shape,
                                            const crossfft::Extents& strides) {
  std::vector<std::int64_t> offsets{0};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::vector<std::int64_t> finer;
    for (const std::int64_t offset : offsets) {
      for (std::int64_t i = 0; i < shape[axis]; ++i) finer.push_back(offset + i * strides[axis]);
    }
    offsets = std::move(finer);
  }
  return offsets;
}

}  // namespace testing
