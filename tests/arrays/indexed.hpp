// Fills and judges arrays through their own indexing, so that no test trusts a stride.
#pragma once

#include <crossfft/spectral.hpp>
#include <limits>

#include "tests/support/check.hpp"
#include "tests/support/spectral_reference.hpp"

namespace testing {

using Indices = std::vector<Index>;

/// Calls `visit` with each index of `shape`, in row-major order.
void for_each_index(const Indices& shape, const std::function<void(const Indices&)>& visit);

/// The array whose elements `at` gives.
template <class At>
Array read(const Indices& shape, const At& at) {
  Array array{shape, {}};
  for_each_index(shape, [&](const Indices& i) { array.values.push_back(Exact(at(i))); });
  return array;
}

template <class T>
Array read(const cf::NdArray<T>& array) {
  return {array.shape(), Values(array.begin(), array.end())};
}

/// Small whole numbers, which every type holds exactly.
Index next_sample();

/// Writes such numbers to the elements that `at` refers to, and returns them.
template <class At>
Array fill(const Indices& shape, const At& at) {
  for_each_index(shape, [&](const Indices& i) {
    using T = std::remove_reference_t<decltype(at(i))>;
    if constexpr (std::is_arithmetic_v<T>) {
      at(i) = static_cast<T>(next_sample());
    } else {
      at(i) = T(c128(static_cast<double>(next_sample()), static_cast<double>(next_sample())));
    }
  });
  return read(shape, at);
}

enum class Sides { complex, from_real, to_real };

/// Checks that `found` is that transform of `input`, to the precision of float.
void check_transform(const cf::Transform& transform, Sides sides, const Array& input,
                     const Array& found);

}  // namespace testing
