#include "cli/signal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>

#include "cli/commands.hpp"

namespace cli {
namespace {

std::string first_bytes(const std::string& path) {
  std::error_code error;
  const auto status = std::filesystem::status(path, error);
  if (error) throw std::runtime_error(error.message());
  if (!is_regular_file(status)) throw std::runtime_error("it is not an ordinary file");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(std::generic_category().message(errno));
  std::string bytes(512, '\0');
  file.read(bytes.data(), std::ssize(bytes));
  bytes.resize(file.gcount());
  return bytes;
}

Signal read_by_content(const SignalRequest& request) {
  const std::string start = first_bytes(request.path);
  if (start.empty()) throw std::runtime_error("the file is empty");
  constexpr std::array audio_marks{"RIFF", "RIFX", "RF64", "riff", "fLaC"};
  if (std::any_of(audio_marks.begin(), audio_marks.end(),
                  [&](const char* mark) { return start.starts_with(mark); })) {
    if (!request.column.empty()) {
      throw UsageError(
          "--column is for CSV files; choose among a recording's channels with --channel");
    }
    return read_audio(request);
  }
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    throw std::runtime_error("the text is UTF-16; save it as UTF-8");
  }
  if (start.find('\0') != std::string::npos) {
    throw std::runtime_error("it is neither a WAV file nor CSV text");
  }
  if (request.channel) {
    throw UsageError(
        "--channel is for recordings; choose among a CSV file's columns with --column");
  }
  return read_csv(request);
}

}  // namespace

Signal read_signal(const SignalRequest& request) try {
  Signal signal = read_by_content(request);
  const auto& samples = signal.samples;
  if (samples.size() < 2) {
    throw std::runtime_error("a spectrum needs at least 2 samples, but it holds " +
                             std::to_string(samples.size()));
  }
  constexpr double largest = 1e140;  // whose power still fits a double
  const auto bad = std::find_if(samples.begin(), samples.end(),
                                [](double x) { return !(std::abs(x) <= largest); });
  if (bad != samples.end()) {
    throw std::runtime_error("sample " + std::to_string(bad - samples.begin() + 1) +
                             " is NaN, infinite or absurdly large");
  }
  if (request.rate) signal.rate = request.rate;
  if (!signal.rate) signal.unit = "per sample";
  return signal;
} catch (const UsageError&) {
  throw;
} catch (const std::runtime_error& error) {
  throw std::runtime_error(request.path + ": " + error.what());
}

}  // namespace cli
