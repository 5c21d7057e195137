// CROSSFFT_POLICY and CROSSFFT_ENGINE, which the drop-in reads too, without the library. Where one
// names nothing known, the result is `otherwise(complaint)`.
#pragma once

#include <crossfft/options.hpp>
#include <cstdlib>

#include "core/system/failure.hpp"

namespace crossfft::dispatch {

enum class Rule { automatic, cpu, gpu, by_size, measure, custom, forced };

/// Empty if it is not set.
inline std::string_view value_of(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr ? value : "";
}

template <class Otherwise>
Rule rule_of_environment(const Otherwise& otherwise) {
  const std::string_view name = value_of("CROSSFFT_POLICY");
  if (name.empty() || name == "automatic") return Rule::automatic;
  if (name == "cpu") return Rule::cpu;
  if (name == "gpu") return Rule::gpu;
  if (name == "by_size") return Rule::by_size;
  if (name == "measure") return Rule::measure;
  return otherwise(
      core::text("CROSSFFT_POLICY is \"", name, "\", but must be cpu, gpu, by_size or measure"));
}

template <class Otherwise>
Engine engine_of_environment(const Otherwise& otherwise) {
  const std::string_view name = value_of("CROSSFFT_ENGINE");
  if (name.empty() || name == "automatic") return Engine::automatic;
  if (name == "simd") return Engine::simd;
  if (name == "fftw") return Engine::fftw;
  return otherwise(core::text("CROSSFFT_ENGINE is \"", name, "\", but must be simd or fftw"));
}

}  // namespace crossfft::dispatch
