// Wording errors and reasons.
#pragma once

#include <concepts>
#include <crossfft/error.hpp>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace crossfft::core {

std::string bytes_text(std::int64_t bytes);  ///< "1.5 MiB"
std::string seconds_text(double seconds);    ///< "12 us"

void append(std::string& to, std::string_view words);
void append(std::string& to, double number);
void append(std::string& to, const std::vector<std::int64_t>& list);
template <std::integral I>
void append(std::string& to, I number) {
  to += std::to_string(number);
}

/// Joins words, numbers and lists, whatever the host program's locale.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::string joined;
  (append(joined, parts), ...);
  return joined;
}

template <class... Parts>
[[noreturn, gnu::noinline, gnu::cold]] void fail(Errc code, const Parts&... parts) {
  throw Error(code, text("crossfft: ", parts...));
}

template <class... Parts>
[[noreturn, gnu::cold]] void refuse(const Parts&... parts) {
  fail(Errc::invalid_argument, parts...);
}

/// An error's message without the library's name, for use inside a reason.
std::string_view cause(std::string_view message);

}  // namespace crossfft::core
