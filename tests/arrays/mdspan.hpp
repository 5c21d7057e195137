// The members of std::mdspan with layout_stride, which C++20 lacks.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace testing {

template <class T, std::size_t Rank = 2>
struct Mdspan {
  using reference = T&;

  static constexpr std::size_t rank() { return Rank; }
  static constexpr bool is_always_strided() { return true; }
  std::int64_t extent(std::size_t axis) const { return extents[axis]; }
  std::int64_t stride(std::size_t axis) const { return steps[axis]; }
  T* const& data_handle() const { return first; }

  T& operator()(const std::vector<std::int64_t>& index) const {
    T* element = first;
    for (std::size_t axis = 0; axis < Rank; ++axis) element += index[axis] * steps[axis];
    return *element;
  }

  T* first;
  std::array<std::int64_t, Rank> extents, steps;
};

}  // namespace testing
