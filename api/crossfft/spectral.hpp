// Spectra, spectrograms, envelopes and filters. Defaults and values are those of scipy.signal.
#pragma once

#include <crossfft/analytic.hpp>
#include <crossfft/convolver.hpp>
#include <crossfft/cross_spectra.hpp>
#include <crossfft/crossfft.hpp>
#include <crossfft/resampler.hpp>
#include <crossfft/stft.hpp>
#include <crossfft/welch.hpp>
