// What each command is asked, but for those that analyse a recording.
// A command prints its answer, or throws.
#pragma once

#include <optional>
#include <string>

#include "cli/commands/transform_spec.hpp"

namespace cli {

struct ExplainRequest {
  TransformSpec spec;
  cf::Options options;
  bool assume_gpu = false;
  std::string profile;
};

struct TuneRequest {
  std::string output;  ///< empty: where plans look for the profile
};

struct BenchRequest {
  TransformSpec spec;  ///< with no shape: the documented rows and the sweep
  cf::Options options;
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
  cf::Options options;
};

struct RunRequest {
  std::vector<char*> program;
  bool report = false;
  std::string output, policy;
  int threads = 0;
};

/// Returns the program's exit status.
int run_program(const RunRequest& request, bool as_json);

void run_info(bool as_json);
void run_explain(const ExplainRequest& request, bool as_json);
void run_tune(const TuneRequest& request, bool as_json);
void run_bench(const BenchRequest& request, bool as_json);
void run_fft(const FftRequest& request, bool as_json);

}  // namespace cli
