#include "tests/command/signals.hpp"

#include <algorithm>
#include <numbers>

namespace testing {

double tone(int j) { return std::sin(2 * std::numbers::pi * j / 8); }

std::string table(const std::string& heading,
                  const std::function<std::string(int, const std::string&)>& row) {
  std::string text = heading;
  for (int j = 0; j < tone_samples; ++j) text += row(j, std::to_string(tone(j)));
  return text;
}

std::string table(const std::string& heading, const std::string& row, char decimal) {
  return table(heading, [&](int j, std::string value) {
    std::replace(value.begin(), value.end(), '.', decimal);
    std::string line;
    for (const char c : row) {
      line += c == 'T' ? std::to_string(j) : (c == 'X' ? value : std::string(1, c));
    }
    return line;
  });
}

std::string stereo_wav() {
  std::string bytes = "RIFF" + bytes_of(36 + 256) + "WAVEfmt ";
  for (const int field : {16, 0x20001, 8000, 32000, 0x100004}) bytes += bytes_of(field);
  bytes += "data" + bytes_of(256);
  for (int j = 0; j < tone_samples; ++j) {
    bytes += bytes_of(static_cast<int>(std::lround(16384 * tone(j)) * 65536));
  }
  return bytes;
}

std::string npy(const std::string& type, const std::string& shape, const std::string& data,
                bool column_major) {
  const std::string header = "{'descr': '" + type +
                             "', 'fortran_order': " + (column_major ? "True" : "False") +
                             ", 'shape': (" + shape + "), }\n";
  return "\x93NUMPY" + bytes_of<std::int16_t>(1) +
         bytes_of(static_cast<std::int16_t>(header.size())) + header + data;
}

void check_peak(const json& found, double frequency, double power) {
  CHECK(found["peaks"][0]["frequency"].get<double>() ==
        doctest::Approx(frequency).scale(0).epsilon(2e-6));
  CHECK(found["peaks"][0]["power"].get<double>() == doctest::Approx(power).scale(0).epsilon(1e-4));
}

/// A Hann window spreads the tone's mean square, 1/2, over 1.5 bins.
void check_tone(const json& found, double rate, double amplitude, const std::string& unit) {
  CHECK(found["samples"] == tone_samples);
  if (!unit.empty()) CHECK(found["unit"] == unit);
  check_peak(found, rate / 8, amplitude * amplitude / 2 / (1.5 * rate / tone_samples));
}

json spectrum_of(const std::string& text, const std::string& flags) {
  const Folder folder;
  return answer("spectrum " + folder.write("table.csv", text) + ' ' + flags);
}

void check_table(const std::string& text, double rate, const std::string& unit,
                 const std::string& flags) {
  INFO(text.substr(0, 160));
  check_tone(spectrum_of(text, flags), rate, 1, unit);
}

void check_table_refused(const std::string& words, const std::string& text,
                         const std::string& flags) {
  const Folder folder;
  check_fails(1, words, "spectrum " + folder.write("table.csv", text) + ' ' + flags);
}

bool has_note(const json& found, const std::string& words) {
  return std::any_of(found["notes"].begin(), found["notes"].end(), [&](const std::string& note) {
    return note.find(words) != std::string::npos;
  });
}

bool was_built_with(const std::string& part) {
  const bool built = setting(("CROSSFFT_TEST_" + part).c_str(), 0) != 0;
  if (!built) skip("the command was built without the library for " + part);
  return built;
}

bool draws_plots() {
  const bool built = setting("CROSSFFT_TEST_PLOTS", 0) != 0;
  if (!built) skip("the command was built without Cairo");
  if (built && sanitized) {
    skip("Cairo keeps its fonts until exit, which the sanitizer calls a leak");
  }
  return built && !sanitized;
}

}  // namespace testing
