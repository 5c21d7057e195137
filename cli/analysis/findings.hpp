// What `spectrum`, `spectrogram` and `response` say of a signal.
#pragma once

#include "cli/analysis/request.hpp"
#include "cli/plot/curve.hpp"

namespace cli {

struct Findings {
  struct Tone {
    double frequency, density;  ///< of its bin
    double refined_frequency, amplitude;
  };
  struct Resonance {
    double frequency, gain, phase, coherence;
  };
  /// When a spectrogram's segments have their middles.
  struct Times {
    double first, step;
  };
  struct Reference {
    std::string part, unit;
  };

  cf::Decision decision;
  std::int64_t segment, segments;
  double bin_width;
  Curve curve;  ///< of a spectrogram, its average

  std::vector<Tone> tones{};
  std::optional<double> band_rms{};
  std::optional<Times> times{};
  std::vector<Resonance> resonances{};
  std::optional<Reference> reference{};

  SignalInfo signal{};
  std::uint64_t samples = 0;
  double start = 0, rms = 0;
  std::optional<cf::Band> envelope_band{};
};

void print_findings(const AnalysisRequest& request, const Findings& findings);

}  // namespace cli
