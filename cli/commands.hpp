// What each command is asked. A command prints its answer, or throws.
#pragma once

#include <crossfft/spectral.hpp>
#include <optional>
#include <stdexcept>
#include <string>

#include "cli/signal.hpp"
#include "cli/transform_spec.hpp"

namespace cli {

/// The command line is at fault, not the data or the machine.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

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

struct SpectrumRequest {
  SignalRequest signal;
  cf::WelchSettings settings{.segment = 4096};
  cf::Policy policy;
  std::size_t peaks = 5;
};

void run_info(bool as_json);
void run_explain(const ExplainRequest& request, bool as_json);
void run_tune(const std::string& path, bool as_json);
void run_bench(const BenchRequest& request, bool as_json);
void run_spectrum(SpectrumRequest request, bool as_json);

}  // namespace cli
