// What each command is asked. A command prints its answer, or throws.
#pragma once

#include <crossfft/spectral.hpp>
#include <optional>
#include <string>

#include "cli/commands/analysis.hpp"
#include "cli/commands/transform_spec.hpp"
#include "cli/usage_error.hpp"

namespace cli {

/// Throws UsageError for a shape or axes that no machine could transform.
inline void check_usage(const TransformSpec& spec) try {
  spec.with_types([&]<class In, class Out>(In /*in*/, Out /*out*/) {
    cf::decide<In, Out>(spec.transform, {.policy = cf::Policy::cpu()}, {});
  });
} catch (const cf::Error& error) {
  throw UsageError(error.what());
}

struct ExplainRequest {
  TransformSpec spec;
  cf::Options options;
  bool assume_gpu = false;
  std::string profile;
};

struct BenchRequest {
  TransformSpec spec;  ///< with no shape: the documented rows and the sweep
  cf::Policy policy;
  std::vector<std::string> outputs;
  std::int64_t largest = 1 << 24;
};

struct FftRequest {
  std::string input, output;
  cf::Extents axes;
  bool inverse = false;
  bool real = false;
  std::optional<std::int64_t> length;  ///< of the signal, along the last axis transformed
  cf::Norm norm = cf::Norm::backward;
  cf::Policy policy;
};

struct RunRequest {
  std::vector<char*> program;
  bool report = false;
  std::string output{};
  std::string policy{};
};

/// Returns the program's exit status.
int run_program(const RunRequest& request, bool as_json);

void run_info(bool as_json);
void run_explain(const ExplainRequest& request, bool as_json);
void run_tune(const std::string& path, bool as_json);
void run_bench(const BenchRequest& request, bool as_json);
void run_spectrum(const AnalysisRequest& request, bool as_json);
void run_spectrogram(const AnalysisRequest& request, bool as_json);
void run_fft(const FftRequest& request, bool as_json);

}  // namespace cli
