"""Spectra, convolution and resampling, with the signatures and values of `scipy.signal`.

The functions take whatever NumPy does, and arrays of CuPy, PyTorch and JAX. Their results, with
the frequencies and times, are the same kind of array on the same device. Each also takes `policy`
by keyword, as the transforms of `crossfft.fft` do.
"""

from crossfft._convolution import fftconvolve, oaconvolve
from crossfft._correlation import correlate
from crossfft._resampling import hilbert, resample
from crossfft._spectra import coherence, csd, periodogram, welch
from crossfft._stft import istft, spectrogram, stft

__all__ = [
    "coherence",
    "correlate",
    "csd",
    "fftconvolve",
    "hilbert",
    "istft",
    "oaconvolve",
    "periodogram",
    "resample",
    "spectrogram",
    "stft",
    "welch",
]
