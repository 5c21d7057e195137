// Reads the size-carrying records of crossfft/detail/records.hpp.
#pragma once

#include <algorithm>
#include <crossfft/transform.hpp>
#include <cstring>

#include "core/system/failure.hpp"

namespace crossfft::core {

/// The record as this library knows it. Fields that an older caller lacks are zero, their default.
template <class Record>
Record upgraded(const Record& given, std::string_view name = "the program") {
  const auto* bytes = reinterpret_cast<const unsigned char*>(&given);
  const std::size_t known = std::min(given.size, sizeof(Record));
  if (std::any_of(bytes + known, bytes + given.size, [](unsigned char b) { return b != 0; })) {
    fail(Errc::unsupported, name,
         " sets a field that this release does not know; upgrade the library");
  }
  Record record{};
  std::memcpy(static_cast<void*>(&record), bytes, known);
  return record;
}

inline std::vector<std::int64_t> list(const detail::ListRecord& record) {
  return {record.data, record.data + record.size};
}

/// The enumerator with that code, up to `last`.
template <class Enum>
Enum enumerator(std::int64_t code, Enum last, const char* field) {
  if (code < 0 || code > detail::code(last)) {
    refuse(field, " is ", code, ", which names none of its values");
  }
  return static_cast<Enum>(code);
}

inline std::int64_t not_negative(std::int64_t value, const char* field) {
  if (value < 0) refuse(field, " is ", value, ", but must be 0 or more");
  return value;
}

inline Transform read_transform(const detail::TransformRecord& given) {
  const auto record = upgraded(given);
  return {list(record.shape),
          list(record.axes),
          enumerator(record.direction, Direction::inverse, "direction"),
          enumerator(record.norm, Norm::none, "norm"),
          list(record.in_strides),
          list(record.out_strides),
          record.in_place != 0,
          enumerator(record.kind, Kind::dst4, "kind"),
          list(record.in_shape),
          record.in_weights != nullptr ? *record.in_weights : Weights(),
          record.out_weights != nullptr ? *record.out_weights : Weights()};
}

}  // namespace crossfft::core
