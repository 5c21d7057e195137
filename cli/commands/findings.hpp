// What `spectrum` and `spectrogram` say of a signal.
#pragma once

#include <crossfft/welch.hpp>

#include "cli/input/source.hpp"
#include "cli/plot/plots.hpp"

namespace cli {

/// When a spectrogram's segments have their middles.
struct SegmentTimes {
  double first, step;
};

struct Findings {
  SignalInfo signal;
  std::uint64_t samples;
  const crossfft::Spectrum& spectrum;  ///< of a spectrogram, its mean
  const Curve& curve;
  std::optional<SegmentTimes> times;  ///< of a spectrogram
};

void print_findings(const Findings& findings);

}  // namespace cli
