// A libFuzzer target for the parsers of CSV, NPY, SigMF and WAV's chunks. scripts/fuzz runs it.
#include <unistd.h>

#include <array>
#include <cmath>
#include <stdexcept>

#include "cli/input/source.hpp"
#include "tests/support/files.hpp"

/// The first byte chooses the flags, and the rest is the file.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  static const testing::Folder folder;
  static const std::string samples = folder.write("x.sigmf-data", std::string(100, '1'));
  const unsigned flags = data[0];
  const std::string bytes(data + 1, data + size);
  cli::SignalRequest request{folder.write((flags & 3) == 3 ? "x.sigmf-meta" : "x", bytes)};
  if ((flags & 3) == 1) request.channel = 2;
  if ((flags & 3) == 2) request.column = "v";
  if ((flags & 4) != 0) request.gaps = cli::Gaps::interpolate;
  if ((flags & 8) != 0) request.rate = 1;
  request.allow_truncated = (flags & 16) != 0;
  request.is_wrapped = (flags & 32) != 0;
  try {
    const auto source = cli::open_signal(cli::open_input(request), request);
    std::array<double, 6> numbers{};
    for (std::size_t count = 0; (count = source->read(numbers)) > 0;) {
      for (const double number : std::span(numbers).first(count)) {
        if (!std::isfinite(number)) std::abort();
      }
    }
  } catch (const std::runtime_error&) {  // a refusal is a right answer
  }
  return 0;
}
