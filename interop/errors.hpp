// Raising and passing on the library's errors, from outside it.
#pragma once

#include <algorithm>
#include <crossfft/error.hpp>
#include <cstring>
#include <string_view>

namespace crossfft::interop {

[[noreturn]] inline void refuse(const std::string& cause, Errc code = Errc::invalid_argument) {
  throw Error(code, "crossfft: " + cause);
}

/// An error's message without the library's name.
inline std::string_view cause_of(const std::exception& error) {
  constexpr std::string_view prefix = "crossfft: ";
  const std::string_view message = error.what();
  return message.substr(message.starts_with(prefix) ? prefix.size() : 0);
}

/// A struct that starts with its size, as this release knows it. Fields that an older program
/// lacks are zero, their default.
template <class Struct>
Struct upgraded(const Struct& given, const std::string& name) {
  const auto* const bytes = reinterpret_cast<const char*>(&given);
  const std::size_t known = std::min(given.size, sizeof(Struct));
  if (std::any_of(bytes + known, bytes + given.size, [](char byte) { return byte != 0; })) {
    refuse(name + " sets a field that this release does not know; upgrade the library",
           Errc::unsupported);
  }
  Struct whole{};
  std::memcpy(static_cast<void*>(&whole), bytes, known);
  return whole;
}

}  // namespace crossfft::interop
