// The kinds of policy. The drop-in reads CROSSFFT_POLICY too, without the library.
#pragma once

#include <cstdlib>

#include "core/system/failure.hpp"

namespace crossfft::dispatch {

enum class Rule { automatic, cpu, gpu, by_size, measure, custom, forced };

/// What `otherwise(complaint)` gives, if the variable names none.
template <class Otherwise>
Rule rule_of_environment(const Otherwise& otherwise) {
  const char* const value = std::getenv("CROSSFFT_POLICY");
  const std::string_view name = value != nullptr ? value : "";
  if (name.empty() || name == "automatic") return Rule::automatic;
  if (name == "cpu") return Rule::cpu;
  if (name == "gpu") return Rule::gpu;
  if (name == "by_size") return Rule::by_size;
  if (name == "measure") return Rule::measure;
  return otherwise(
      core::text("CROSSFFT_POLICY is \"", name, "\", but must be cpu, gpu, by_size or measure"));
}

}  // namespace crossfft::dispatch
