// One channel of a recording, and the readers that find it in a file.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cli {

struct SignalRequest {
  std::string path;
  std::optional<double> rate;           ///< replaces the file's
  std::string column;                   ///< a name, or a number from 1
  std::optional<std::int64_t> channel;  ///< from 1
  bool allow_truncated = false;
};

struct Signal {
  std::vector<double> samples;
  std::optional<double> rate;
  std::string unit = "Hz";  ///< of frequency
  std::string source{};     ///< which channel or column, where the file has several
};

/// Chooses the reader by the file's first bytes. Readers throw with the cause, and the flag that
/// would settle it.
Signal read_signal(const SignalRequest& request);

Signal read_audio(const SignalRequest& request);
Signal read_csv(const SignalRequest& request);

}  // namespace cli
