// Small files that hold a known tone, and the checks of what the command finds in them.
#pragma once

#include <algorithm>
#include <cstring>

#include "tests/command/run.hpp"

namespace testing {

constexpr int tone_samples = 64;

/// Amplitude 1 at an eighth of the sample rate.
double tone(int j);

/// A row for each sample, which `row` is given with its number.
std::string table(const std::string& heading,
                  const std::function<std::string(int, const std::string&)>& row);

/// The same, in which T is the row's number and X the tone.
std::string table(const std::string& heading, const std::string& row, char decimal = '.');

/// 16 bits at 8 kHz: silence, and the tone at half scale.
std::string stereo_wav();

template <class T>
std::string bytes_of(T value, bool big_endian = false) {
  std::string bytes(sizeof(T), '\0');
  std::memcpy(bytes.data(), &value, sizeof(T));
  if (big_endian) std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                bool column_major = false);

/// The numbers of a file that the command wrote, whose header must hold `words`.
template <class T>
std::vector<T> numbers_in_npy(const std::string& path, const std::string& words) {
  const std::string bytes = contents_of(path);
  const std::size_t start = bytes.find('\n', 10) + 1;
  CHECK(start % 64 == 0);
  CHECK(bytes.find(words) < start);
  std::vector<T> numbers((bytes.size() - start) / sizeof(T));
  std::memcpy(static_cast<void*>(numbers.data()), bytes.data() + start, bytes.size() - start);
  return numbers;
}

void check_peak(const json& found, double frequency, double power);
void check_tone(const json& found, double rate, double amplitude = 1, const std::string& unit = {});

json spectrum_of(const std::string& text, const std::string& flags = {});
void check_table(const std::string& text, double rate, const std::string& unit = "Hz",
                 const std::string& flags = {});
void check_table_refused(const std::string& words, const std::string& text,
                         const std::string& flags = {});
bool has_note(const json& found, const std::string& words);

/// Each reports the test as skipped if the command was built without it.
bool was_built_with(const std::string& part);
inline bool reads_audio() { return was_built_with("AUDIO"); }
bool draws_plots();

}  // namespace testing
