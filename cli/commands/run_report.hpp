// What `crossfft run --report` says.
#pragma once

#include <string>

#include "interop/fftw3/ledger.hpp"

namespace cli {

/// `seconds` and `status` are the program's.
std::string report_of(const crossfft::fftw3::Ledger& ledger, double seconds, int status,
                      bool as_json);

}  // namespace cli
