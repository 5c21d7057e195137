#include <cstdio>
#include <sstream>

#include "backends/fftw/planner.hpp"

namespace crossfft::fftw {
namespace {

/// Whether a line is `start` and then a hash, with `end` and nothing else after it.
bool matches(const std::string& line, std::string start, const char* end) {
  for (int word = 0; word < 4; ++word) start += " #x%*8[0-9a-f]";
  int length = -1;
  std::sscanf(line.c_str(), (start + end + "%n").c_str(), &length);
  return length == std::ssize(line);
}

/// A solver and its number, two sets of flags of 20 bits, and for a time-out its limit, of 9.
bool is_entry(const std::string& line) {
  const std::string flags = " %*5[0-9] #x%*5[0-9a-f] #x%*5[0-9a-f] #x";
  return matches(line, " (%*64[A-Za-z0-9_]" + flags + "0", ")") ||
         matches(line, " (TIMEOUT" + flags + "%*2[0-9a-f]", ")") ||
         matches(line, " (TIMEOUT" + flags + "1%*2[0-9a-f]", ")");
}

}  // namespace

bool is_well_formed(const std::string& wisdom) {
  if (wisdom.empty()) return true;
  std::istringstream lines(wisdom);
  std::string line;
  if (!getline(lines, line) || !matches(line, "(fftw-%*[^ (] %*[a-z_]", "")) return false;
  while (getline(lines, line) && is_entry(line)) {
  }
  return line == ")";
}

}  // namespace crossfft::fftw
