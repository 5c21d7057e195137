// What `spectrum`, `spectrogram` and `response` are asked.
#pragma once

#include <crossfft/spectral.hpp>

#include "cli/input/source.hpp"

namespace cli {

namespace cf = crossfft;

enum class Scaling { density, power, amplitude, rms };

/// From a file's numbers to what was measured.
struct Calibration {
  double gain = 1;
  std::optional<std::string> unit{};  ///< replaces the file's
};

struct AnalysisRequest {
  SignalRequest signal;
  Calibration calibration;
  bool is_iq = false;
  std::string reference;  ///< of a response: a column or a channel
  Calibration reference_calibration;
  double start = 0;
  std::optional<double> duration;

  cf::WelchSettings settings{.segment = 4096};
  std::optional<double> overlap_percent;
  bool takes_envelope = false;
  std::optional<cf::Band> envelope_band;  ///< an end that was left out is infinite
  cf::Options options;

  Scaling scaling = Scaling::density;
  std::optional<cf::Band> band;
  bool is_linear = false;
  std::optional<bool> is_log_frequency;
  std::size_t peaks = 5;
  std::vector<std::string> outputs;
};

void run_preview(AnalysisRequest request, bool as_json);
void run_spectrum(const AnalysisRequest& request, bool as_json);
void run_spectrogram(const AnalysisRequest& request, bool as_json);
void run_response(const AnalysisRequest& request, bool as_json);

}  // namespace cli
