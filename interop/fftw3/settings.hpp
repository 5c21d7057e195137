// What the environment asks of the drop-in.
#pragma once

#include "interop/fftw3/ledger.hpp"

namespace crossfft::fftw3 {

enum class Rule { automatic, cpu, gpu, by_size, measure };

struct Settings {
  Rule rule = Rule::automatic;
  Ledger* ledger = nullptr;  ///< null: no report is wanted
};

/// Read once, when the first plan is made.
const Settings& settings();

}  // namespace crossfft::fftw3
