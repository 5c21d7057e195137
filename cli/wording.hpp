#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "core/system/failure.hpp"

namespace cli {

using crossfft::core::text;

constexpr std::size_t npos = std::string_view::npos;

template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void refuse(const Parts&... parts) {
  throw std::runtime_error(text(parts...));
}

template <class... Parts>
void refuse_if(bool is_wrong, const Parts&... parts) {
  if (is_wrong) refuse(parts...);
}

inline std::string number_text(double number, int digits = 6) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.*g", digits, number);
  return text.data();
}

inline std::string tenths_text(double number) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), "%.1f", std::round(10 * number) / 10 + 0.0);  // not -0.0
  return text.data();
}

/// To about a thousandth of a bin.
inline std::string frequency_text(double frequency, double bin_width) {
  const double step = std::pow(10.0, std::floor(std::log10(bin_width)) - 3);
  return number_text(std::round(frequency / step) * step + 0.0, 12);
}

/// "amplitude (g)", or the name alone.
inline std::string with_unit(const std::string& name, const std::string& unit) {
  return unit.empty() ? name : name + " (" + unit + ')';
}

/// A unit as part of another: "g", but "(m/s^2)".
inline std::string grouped(const std::string& unit) {
  return unit.find_first_of("/*^ .") == std::string::npos ? unit : '(' + unit + ')';
}

inline std::string time_text(double seconds) {
  for (const char* const unit : {" s", " ms", " us"}) {
    if (seconds >= 0.9995) return number_text(seconds, seconds < 999 ? 3 : 6) + unit;
    seconds *= 1000;
  }
  return number_text(seconds, 3) + " ns";
}

/// "s" for "Hz", "years" for "per year".
inline std::string time_unit_of(const std::string& frequency_unit) {
  if (frequency_unit == "Hz") return "s";
  std::string unit = frequency_unit.substr(std::string_view("per ").size());
  return unit.insert(std::min(unit.find(' '), unit.size()), 1, 's');
}

inline std::string joined(const std::vector<std::int64_t>& numbers, const char* between) {
  std::string text;
  for (const std::int64_t number : numbers) {
    text.append(text.empty() ? "" : between).append(std::to_string(number));
  }
  return text;
}

/// "1 row", "2 rows"
inline std::string counted(std::uint64_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}

/// Valid UTF-8, which cannot steer a terminal and may stand in XML.
std::string printable(std::string_view text);

/// In quotes, and cut short.
std::string excerpt(std::string_view text);

/// The first few, with commas between them.
std::string listed(const std::vector<std::string>& items, bool quoted = false);

void replace_all(std::string& text, std::string_view old_part, std::string_view new_part);

inline std::string_view trimmed(std::string_view text) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t' || c == '\n'; };
  constexpr std::string_view hard_space = "\u00a0";
  while (!text.empty() && (is_blank(text.front()) || text.starts_with(hard_space))) {
    text.remove_prefix(is_blank(text.front()) ? 1 : hard_space.size());
  }
  while (!text.empty() && (is_blank(text.back()) || text.ends_with(hard_space))) {
    text.remove_suffix(is_blank(text.back()) ? 1 : hard_space.size());
  }
  return text;
}

inline std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

}  // namespace cli
