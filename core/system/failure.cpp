#include "core/system/failure.hpp"

#include <array>
#include <charconv>

namespace crossfft::core {
namespace {

std::string digits(double number, int count) {
  std::array<char, 32> buffer{};
  const auto result = std::to_chars(buffer.data(), buffer.data() + buffer.size(), number,
                                    std::chars_format::general, count);
  return {buffer.data(), result.ptr};
}

}  // namespace

std::string bytes_text(std::int64_t bytes) {
  constexpr std::array units{" bytes", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
  auto value = static_cast<double>(bytes);
  std::size_t unit = 0;
  for (; value >= 1024; ++unit) value /= 1024;
  return digits(value, value < 999 ? 3 : 4) + units[unit];
}

std::string seconds_text(double seconds) {
  if (seconds < 0.999e-3) return digits(seconds * 1e6, 3) + " us";
  if (seconds < 0.999) return digits(seconds * 1e3, 3) + " ms";
  return digits(seconds, 3) + " s";
}

void append(std::string& to, std::string_view words) { to += words; }

void append(std::string& to, double number) { to += digits(number, 6); }

void append(std::string& to, const std::vector<std::int64_t>& list) {
  to += '{';
  for (std::size_t i = 0; i < list.size(); ++i) {
    if (i > 0) to += ", ";
    append(to, list[i]);
  }
  to += '}';
}

std::string_view cause(std::string_view message) {
  constexpr std::string_view prefix = "crossfft: ";
  return message.substr(message.starts_with(prefix) ? prefix.size() : 0);
}

}  // namespace crossfft::core
