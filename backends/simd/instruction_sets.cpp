#include "backends/simd/instruction_sets.hpp"

#include <algorithm>
#include <cstdlib>

#include "core/system/failure.hpp"

namespace crossfft::simd {

namespace avx512 {
extern const InstructionSet instruction_set;
}
namespace avx2 {
extern const InstructionSet instruction_set;
}
namespace baseline {
extern const InstructionSet instruction_set;
}

namespace {

std::vector<NamedSet> supported_sets() {
  std::vector<NamedSet> sets;
#if CROSSFFT_HAS_AVX
  __builtin_cpu_init();  // a plan may be made before any constructor has run
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl")) {
      sets.push_back({"avx512", &avx512::instruction_set});
    }
    sets.push_back({"avx2", &avx2::instruction_set});
  }
#endif
  sets.push_back({CROSSFFT_BASELINE, &baseline::instruction_set});
  return sets;
}

}  // namespace

std::vector<NamedSet> instruction_sets() {
  std::vector<NamedSet> sets = supported_sets();
  const char* const wanted = std::getenv("CROSSFFT_ISA");
  if (wanted == nullptr || *wanted == '\0') return sets;
  const auto first = std::ranges::find(sets, wanted, &NamedSet::name);
  if (first != sets.end()) return {first, sets.end()};
  std::string names;
  for (const NamedSet& set : sets) names += core::text(names.empty() ? "" : ", ", set.name);
  core::refuse("CROSSFFT_ISA is \"", wanted, "\", but this CPU and build have only ", names);
}

}  // namespace crossfft::simd
