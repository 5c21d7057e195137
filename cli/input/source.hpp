// One channel of a recording, a block at a time. What a reader guesses is confirmed by the data, or
// stands in a note; otherwise it throws with the cause, and the flag that would settle it.
#pragma once

#include "cli/input/file.hpp"
#include "cli/usage_error.hpp"

namespace cli {

enum class Gaps { refuse, interpolate, zero };

/// How a file was understood, as far as it was: topics, and a line on each.
using Preview = std::vector<std::pair<std::string, std::string>>;

struct SignalRequest {
  std::string path{};
  std::optional<double> rate{};           ///< replaces the file's
  std::string column{};                   ///< a name, or a number from 1
  std::optional<std::int64_t> channel{};  ///< from 1
  std::string member{};                   ///< of an archive or a MAT file
  std::string format{};                   ///< of raw samples
  Gaps gaps = Gaps::refuse;
  bool allow_truncated = false;
  std::string encoding{};  ///< of a table; by default it is found, as are the next three
  char separator = '\0';
  char decimal = '\0';
  std::optional<std::int64_t> skip{};  ///< lines
  bool is_wrapped = false;             ///< a table's rows are stretches of one series
  std::string chosen_by{};  ///< the flag to name for the column or channel, if not their own
  Preview* preview = nullptr;

  void show(const char* topic, const std::string& line) const {
    if (preview != nullptr) preview->emplace_back(topic, line);
  }
};

using Notes = std::vector<std::string>;

struct SignalInfo {
  bool is_complex = false;
  std::optional<double> rate{};
  std::string unit = "Hz";    ///< of frequency
  std::string signal_unit{};  ///< of the samples, if the file says
  std::optional<double> centre_frequency{};
  std::string part{};  ///< which channel or column, where the file has several
  Notes notes{};       ///< what was assumed or passed over; whole once all is read

  void note_if(bool applies, const auto&... words) {
    if (applies) notes.push_back(text(words...));
  }
};

struct Source {
  virtual ~Source() = default;

  /// Fills the start of `numbers`, whose size is even, and returns how many: 0 at the end. A
  /// complex sample is two numbers, and a missing one is NaN.
  virtual std::size_t read(std::span<double> numbers) = 0;

  SignalInfo info;
};

using Signal = std::unique_ptr<Source>;

/// Several signals can be opened from it, even if it is a pipe, unless it holds raw samples.
InputFile open_input(const SignalRequest& request);

/// Chooses the reader by the request, the file's name and its first bytes. The samples are finite,
/// there are at least two, and errors name the file.
Signal open_signal(const InputFile& file, const SignalRequest& request);

}  // namespace cli
