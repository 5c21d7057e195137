#pragma once

#include <algorithm>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <ranges>
#include <vector>

namespace crossfft {

/// A 64-bit count made from any integer type, so that braces accept `size_t` and `int` alike.
class Count {
 public:
  constexpr Count() = default;

  /// Unsigned values past the signed range saturate; they never turn negative.
  template <std::integral I>
  constexpr Count(I value) : value_(static_cast<std::int64_t>(value)) {
    if (std::unsigned_integral<I> && value_ < 0) value_ = std::numeric_limits<std::int64_t>::max();
  }

  constexpr operator std::int64_t() const { return value_; }

 private:
  std::int64_t value_ = 0;
};

/// A list of extents, axes or strides, made from a braced list or a range of any integer types.
class Extents : public std::vector<std::int64_t> {
 public:
  Extents() = default;

  Extents(std::initializer_list<Count> values) : vector(values.begin(), values.end()) {}

  template <std::ranges::input_range R, std::integral = std::ranges::range_value_t<R>>
  Extents(const R& values) {
    for (const auto value : values) push_back(Count(value));
  }
};

}  // namespace crossfft
