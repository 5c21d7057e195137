// The untyped vocabulary that host code and GPU kernels share.
#pragma once

#include <crossfft/detail/element.hpp>
#include <cstddef>
#include <cstdint>

namespace crossfft::core {

using Index = std::int64_t;
using detail::Element;
using detail::Parts;
using detail::Scalar;

constexpr Index KiB = 1024;
constexpr Index MiB = 1024 * KiB;
constexpr Index GiB = 1024 * MiB;
/// Of a CPU's caches.
constexpr Index line_bytes = 64;

constexpr Index ceil_div(Index value, Index divisor) { return (value + divisor - 1) / divisor; }
constexpr Index round_up(Index value, Index step) { return ceil_div(value, step) * step; }

constexpr Index bytes_of(Scalar scalar) {
  return scalar == Scalar::f32 ? 4 : (scalar == Scalar::f64 ? 8 : 2);
}

/// Bytes of an element within one array: a split element has that many in each of two.
constexpr Index bytes_of(Element element) {
  return bytes_of(element.scalar) * (element.parts == Parts::interleaved ? 2 : 1);
}

constexpr int planes_of(Element element) { return element.parts == Parts::split ? 2 : 1; }

constexpr Scalar precision_of(Element element) {
  return element.scalar == Scalar::f64 ? Scalar::f64 : Scalar::f32;
}
constexpr int width_of(Element element) { return element.parts == Parts::real ? 1 : 2; }

constexpr Element unsplit(Element element) {
  return {element.scalar, element.parts == Parts::real ? Parts::real : Parts::interleaved};
}

/// Where an array starts. `im` is set for split elements only.
struct Data {
  std::byte* re = nullptr;
  std::byte* im = nullptr;

  constexpr std::byte* plane(int index) const { return index == 0 ? re : im; }
  constexpr Data operator+(Index bytes) const {
    return {re + bytes, im != nullptr ? im + bytes : nullptr};
  }
};

inline bool is_aligned(const void* pointer, Index bytes) {
  return (reinterpret_cast<std::uintptr_t>(pointer) & static_cast<std::uintptr_t>(bytes - 1)) == 0;
}

}  // namespace crossfft::core
