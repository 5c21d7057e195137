// Spectra, spectrograms and filters. Defaults and values are those of scipy.signal.
#pragma once

#include <crossfft/convolver.hpp>
#include <crossfft/crossfft.hpp>
#include <crossfft/stft.hpp>
#include <crossfft/welch.hpp>
