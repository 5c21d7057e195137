"""Fourier transforms and spectra on the CPU or the GPU, whichever is faster.

`crossfft.fft` and `crossfft.signal` stand in for SciPy's modules, and cache their plans. `Plan`,
`Filter` and `Convolver` are plans to hold, and the streams take a signal block by block.
"""

from crossfft import _core, _system, fft, signal
from crossfft._options import Candidate, Decision, Policy
from crossfft._plans import Convolver, Filter, Options, Plan
from crossfft._streams import (
    ConvolverStream,
    CrossStream,
    InverseStftStream,
    StftStream,
    WelchStream,
)
from crossfft._system import CacheInfo, Info, cache_info, clear_cache, info, set_cache_limit, tune

__all__ = [
    "CacheInfo",
    "Candidate",
    "Convolver",
    "ConvolverStream",
    "CrossStream",
    "Decision",
    "Filter",
    "Info",
    "InverseStftStream",
    "Options",
    "Plan",
    "Policy",
    "StftStream",
    "WelchStream",
    "cache_info",
    "clear_cache",
    "fft",
    "info",
    "set_cache_limit",
    "signal",
    "tune",
]
__version__: str = _core.version

_system.name_library_folders()
set_cache_limit(plans=128, bytes=2 << 30)
