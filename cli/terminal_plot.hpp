#pragma once

#include <crossfft/spectral.hpp>
#include <string>

namespace cli {

/// Decibels against frequency in lines of text, with the bins of `peaks` numbered above.
std::string terminal_plot(const crossfft::Spectrum& spectrum, const std::vector<std::size_t>& peaks,
                          const std::string& unit);

}  // namespace cli
