// One channel of a recording, a block at a time, and the readers that find it in a file. A reader
// throws with the cause, and the flag that would settle it.
#pragma once

#include <vector>

#include "cli/input/file.hpp"

namespace cli {

enum class Gaps { refuse, interpolate, zero };

struct SignalRequest {
  std::string path;
  std::optional<double> rate{};           ///< replaces the file's
  std::string column{};                   ///< a name, or a number from 1
  std::optional<std::int64_t> channel{};  ///< from 1
  std::string format{};                   ///< of raw samples
  Gaps gaps = Gaps::refuse;
  bool allow_truncated = false;
  char separator = '\0';  ///< of a table; by default it is found, as is the decimal mark
  char decimal = '\0';
  std::int64_t skip = 0;    ///< lines
  bool is_wrapped = false;  ///< a table's rows are stretches of one series
  std::string chosen_by{};  ///< the flag to name for the column or channel, if not their own
};

struct SignalInfo {
  bool is_complex = false;
  std::optional<double> rate{};
  std::string unit = "Hz";    ///< of frequency
  std::string signal_unit{};  ///< of the samples, if the file says
  std::optional<double> centre_frequency{};
  std::string part{};                ///< which channel or column, where the file has several
  std::vector<std::string> notes{};  ///< what was assumed or passed over; whole once all is read
};

class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  /// Fills the start of `numbers`, whose size is even, and returns how many: 0 at the end. A
  /// complex sample is two numbers, and a missing one is NaN.
  virtual std::size_t read(std::span<double> numbers) = 0;

  virtual SignalInfo& info() { return info_; }

 private:
  SignalInfo info_;
};

/// Chooses the reader by the request, the file's name and its first bytes. The samples are finite,
/// there are at least two, and errors name the file.
std::unique_ptr<Source> open_signal(const SignalRequest& request);
/// The same for a file that now lies at `place`.
std::unique_ptr<Source> open_signal(const SignalRequest& request, const std::string& place);

/// Lets several signals be opened from one file, even if that is a pipe.
class SharedFile {
 public:
  explicit SharedFile(const SignalRequest& request);

  const std::string& place() const { return place_; }

 private:
  std::optional<InputFile> file_;
  std::string place_;
};

std::unique_ptr<Source> open_audio(InputFile file, const SignalRequest& request);
std::unique_ptr<Source> open_table(InputFile file, const SignalRequest& request);
std::unique_ptr<Source> open_npy(InputFile file, const SignalRequest& request);
std::unique_ptr<Source> open_raw(InputFile file, const std::string& format,
                                 const SignalRequest& request);
std::unique_ptr<Source> open_sigmf(const std::string& stem, const SignalRequest& request);

/// The names that --format takes.
std::vector<std::string> raw_formats();

/// From 0. Sets `info.part`.
std::int64_t chosen_channel(const SignalRequest& request, std::int64_t channels, SignalInfo& info);

/// The start of a message about that flag's choice: "--channel is 3".
std::string channel_asked(const SignalRequest& request, std::int64_t channel);

/// For a file that holds fewer samples than it should: throws, or with --allow-truncated notes it.
void ends_early(const std::string& words, const SignalRequest& request, SignalInfo& info);

}  // namespace cli
