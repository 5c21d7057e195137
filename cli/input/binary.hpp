// Arrays of binary numbers.
#pragma once

#include "cli/input/source.hpp"

namespace cli {

struct NumberType {
  char kind = 'f';  ///< 'f', 'i' or 'u', as NumPy has them
  std::size_t bytes = 4;
  bool is_complex = false;
  bool is_big_endian = false;
  bool is_full_scale = false;  ///< integers stand for -1 to 1, not for themselves

  std::size_t width() const { return is_complex ? 2 : 1; }
  std::size_t sample_bytes() const { return bytes * width(); }
  bool is_known() const;
};

/// Converts as many numbers as `to` holds.
void decode(const NumberType& type, const char* from, std::span<double> to);

/// Where one channel lies, from the place that the file has been read to.
struct Interleaving {
  std::uint64_t channels = 1, channel = 0;
  std::optional<std::uint64_t> samples{};  ///< of each; by default, to the end of the file
};

std::unique_ptr<Source> open_binary(InputFile file, const NumberType& type,
                                    const Interleaving& layout, const SignalRequest& request,
                                    SignalInfo info);

constexpr std::int64_t most_channels = 1 << 16;

}  // namespace cli
