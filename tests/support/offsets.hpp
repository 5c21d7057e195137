#pragma once

#include <crossfft/extents.hpp>
#include <vector>

namespace testing {

/// Where each element of an array lies, in row-major order.
inline std::vector<std::int64_t> offsets_of(const crossfft::Extents& shape,
                                            const crossfft::Extents& strides) {
  std::vector<std::int64_t> offsets{0};
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    std::vector<std::int64_t> finer(offsets.size() * shape[axis]);
    const std::int64_t extent = shape[axis];
    const std::int64_t stride = strides[axis];
    std::int64_t* next = finer.data();
    for (const std::int64_t offset : offsets) {
      for (std::int64_t i = 0; i < extent; ++i) *next++ = offset + i * stride;
    }
    offsets = std::move(finer);
  }
  return offsets;
}

}  // namespace testing
