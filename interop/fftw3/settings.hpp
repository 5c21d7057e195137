// What the environment asks of the drop-in.
#pragma once

#include "dispatch/rule.hpp"
#include "interop/fftw3/ledger.hpp"

namespace crossfft::fftw3 {

using dispatch::Rule;

struct Settings {
  Rule rule = Rule::automatic;
  Ledger* ledger = nullptr;  ///< null: no report is wanted
};

/// Read once, when the first plan is made.
const Settings& settings();

}  // namespace crossfft::fftw3
