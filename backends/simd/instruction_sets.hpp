#pragma once

#include <string_view>
#include <vector>

#include "backends/simd/kernels.hpp"

namespace crossfft::simd {

struct NamedSet {
  std::string_view name;
  const InstructionSet* set;
};

/// Those that this CPU runs, widest first, from the one that CROSSFFT_ISA names if it is set.
std::vector<NamedSet> instruction_sets();

}  // namespace crossfft::simd
