// What the environment asks of the drop-in.
#pragma once

#include "dispatch/environment.hpp"
#include "interop/fftw3/ledger.hpp"

namespace crossfft::fftw3 {

using dispatch::Rule;

struct Settings {
  static constexpr const char* threads_variable = "CROSSFFT_FFTW_THREADS";

  Rule rule = Rule::automatic;
  Engine engine = Engine::automatic;
  int threads = 1;           ///< that the simd engine may use, if the program gave FFTW fewer
  Ledger* ledger = nullptr;  ///< null: no report is wanted
};

/// Read once, when the first plan is made.
const Settings& settings();

}  // namespace crossfft::fftw3
