#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <string>

namespace cli {

inline std::string number_text(double number, int digits = 6) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", digits, number);
  return text.data();
}

inline std::string time_text(double seconds) {
  for (const char* const unit : {" s", " ms", " us"}) {
    if (seconds >= 0.9995) return number_text(seconds, seconds < 999 ? 3 : 6) + unit;
    seconds *= 1000;
  }
  return number_text(seconds, 3) + " ns";
}

inline std::string size_text(std::int64_t bytes) {
  const bool large = bytes >= 1 << 20;
  return number_text(static_cast<double>(bytes) / (large ? 1 << 20 : 1 << 10)) +
         (large ? " MiB" : " KiB");
}

/// Text from a file cannot steer the terminal.
inline std::string printable(std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return text;
}

}  // namespace cli
