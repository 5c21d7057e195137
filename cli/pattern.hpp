#pragma once

#include <regex.h>

#include <array>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace cli {

/// The first match of a POSIX extended regular expression, in any case, and then its first groups.
/// Empty if there is none. It is for the short texts of headers, and too slow for data.
inline std::vector<std::string> search(std::string_view text, const std::string& pattern) {
  thread_local std::map<std::string, std::shared_ptr<regex_t>> compiled;
  auto& regex = compiled[pattern];
  if (!regex) {
    regex = {new regex_t, [](regex_t* old) { regfree(old), delete old; }};
    regcomp(regex.get(), pattern.c_str(), REG_EXTENDED | REG_ICASE);
  }
  const std::string whole(text);
  std::array<regmatch_t, 8> places{};
  if (regexec(regex.get(), whole.c_str(), places.size(), places.data(), 0) != 0) return {};
  std::vector<std::string> groups;
  groups.reserve(places.size());
  for (const auto [start, end] : places) {
    groups.push_back(start < 0 ? "" : whole.substr(start, end - start));
  }
  return groups;
}

inline bool matches(std::string_view text, const std::string& pattern) {
  return !search(text, pattern).empty();
}

}  // namespace cli
