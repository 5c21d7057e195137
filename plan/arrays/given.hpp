// A caller's shaped array, read from its record.
#pragma once

#include <crossfft/detail/array_record.hpp>
#include <optional>
#include <string>

#include "core/problem/layout.hpp"

namespace crossfft::plan {

struct GivenArray {
  /// Refuses one whose elements or number of axes no plan can have. Errors call it `name`.
  GivenArray(const detail::ArrayRecord& given, const char* name);

  bool is_reversed() const;  ///< along any axis

  /// Its strides for the axes of `wanted`, if that differs from its shape only by axes of one
  /// element.
  std::optional<Extents> strides_as(const core::Dims& wanted) const;

  const std::byte* data;
  Memory memory;
  core::Element element;
  bool is_flat;
  Extents shape;
  Extents strides;  ///< in elements; an axis of one element continues the next
};

/// The type of a record's elements, as C++ spells it.
std::string type_text(const detail::ArrayRecord& array);
std::string type_text(core::Element element);

inline bool holds(const detail::ArrayRecord& array, core::Element element) {
  return array.scalar == detail::code(element.scalar) && array.parts == detail::code(element.parts);
}

}  // namespace crossfft::plan
