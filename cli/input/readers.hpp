// The reader of each kind of file, and what they share.
#pragma once

#include "cli/input/source.hpp"
#include "cli/pattern.hpp"

namespace cli {

constexpr std::int64_t most_channels = 1 << 16;
constexpr const char* gaps_advice = "; --gaps interpolate or --gaps zero goes on";

struct NumberType {
  char kind = 'f';  ///< 'f', 'i' or 'u', as NumPy has them
  std::size_t bytes = 4;
  bool is_complex = false;
  bool is_big_endian = false;
  bool is_full_scale = false;  ///< integers stand for -1 to 1, not for themselves

  std::size_t width() const { return is_complex ? 2 : 1; }
  std::size_t sample_bytes() const { return bytes * width(); }
};

/// As SigMF names them: "ci16_le", "rf32_be", "cu8". The "r" and the "_le" may be left out.
constexpr const char* type_pattern = "^([rc]?)(f(16|32|64)|[iu](8|16|32|64))(_le|_be)?$";
NumberType type_named(const std::string& name);

/// Converts as many numbers as `to` holds.
void decode(const NumberType& type, const char* from, std::span<double> to);

struct ArrayHeader {
  NumberType type;
  bool is_column_major = false;
  std::vector<std::int64_t> shape{};
  std::uint64_t count = 1;  ///< of elements; its bytes do not overflow, but need not be there
};

constexpr std::string_view npy_magic = "\x93NUMPY";
ArrayHeader read_npy_header(InputFile& file);

using Opener = std::function<InputFile(const std::string& name)>;

Signal open_archive(InputFile file, const SignalRequest& request);
Signal open_audio(InputFile file, const SignalRequest& request);
Signal open_matlab(InputFile file, const SignalRequest& request);
Signal open_table(InputFile file, const SignalRequest& asked);
/// `beside` opens another file of the metadata's folder or archive, by its bare name.
Signal open_sigmf(InputFile metadata, const Opener& beside, const SignalRequest& request);
/// These two read on from the file's place; by default to its end.
Signal open_array(InputFile file, const ArrayHeader& header, const SignalRequest& request);
Signal open_binary(InputFile file, const NumberType& type, std::int64_t channels,
                   const SignalRequest& request, std::optional<std::uint64_t> samples = {});
/// By the request's path and the file's first bytes.
Signal open_by_kind(const InputFile& file, const SignalRequest& request, bool is_member = false);

/// Of a file's first bytes, as iconv names it. Empty if they are no text.
std::string encoding_of(std::string_view start);

/// From 0. Sets `info.part`.
std::int64_t chosen_channel(const SignalRequest& request, std::int64_t channels, SignalInfo& info);
/// The start of a message about that flag's choice: "--channel is 3".
std::string channel_asked(const SignalRequest& request, std::int64_t channel);

/// Of the files in an archive or the variables in a MAT file, opens the one that --member names, or
/// the only one of the `signals`.
Signal open_member(const Notes& signals, const Notes& others, const SignalRequest& request,
                   const std::function<Signal(const std::string& name)>& open);

/// Throws if that many bytes are too many to come from so few.
void check_unpacked(double unpacked, std::uint64_t packed);

/// For a file that holds fewer samples than it should: throws, or with --allow-truncated notes it.
void ends_early(const std::string& words, const SignalRequest& request, SignalInfo& info);

/// Puts the file's name before any error.
auto naming(const std::string& path, const auto& work) try {
  return work();
} catch (const UsageError&) {
  throw;
} catch (const std::runtime_error& error) {
  refuse(path == "-" ? "standard input" : path, ": ", error.what());
}

}  // namespace cli
