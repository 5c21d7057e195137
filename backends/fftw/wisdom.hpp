#pragma once

#include <string>

namespace crossfft::fftw {

/// Whether FFTW could have written this wisdom. On some other texts its importer aborts.
bool is_well_formed(const std::string& wisdom);

}  // namespace crossfft::fftw
