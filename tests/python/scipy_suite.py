"""Runs SciPy's own tests on crossfft, and counts the calls that reach it.

`scipy.fft` is tested with crossfft as its global backend. The tests of `scipy.signal` find ours in
place of the functions that they name. Usage: scipy_suite.py fft|signal [OPTIONS FOR pytest]
"""

import collections
import functools
import re
import sys

import pytest
import scipy.fft
import scipy.signal

import crossfft

SUITES = {
    "fft": ["scipy.fft.tests"],
    "signal": [
        f"scipy.signal.tests.test_{module}::Test{name}"
        for module, names in {
            "spectral": "Periodogram Welch CSD Coherence Spectrogram STFT "
            "SampledSpectralRepresentations",
            "signaltools": "FFTConvolve OAConvolve AllFreqConvolves Resample CorrelateReal "
            "Correlate CorrelateComplex Hilbert",
        }.items()
        for name in names.split()
    ],
}

# The tests that must fail, as patterns, and why.
EXCEPTIONS = {}


class Redirection:
    __ua_domain__ = crossfft.fft.__ua_domain__

    def __init__(self, suite):
        self.suite = suite
        self.served, self.declined = collections.Counter(), collections.Counter()

    def __ua_function__(self, method, args, kwargs):
        result = crossfft.fft.__ua_function__(method, args, kwargs)
        (self.declined if result is NotImplemented else self.served)[method.__name__] += 1
        return result

    def counted(self, name):
        @functools.wraps(getattr(scipy.signal, name))
        def call(*args, **kwargs):
            self.served[name] += 1
            return getattr(crossfft.signal, name)(*args, **kwargs)

        return call

    def pytest_sessionstart(self):
        if self.suite == "fft":
            scipy.fft.set_global_backend(self)
            return
        for name in crossfft.signal.__all__:
            setattr(scipy.signal, name, self.counted(name))

    def pytest_collection_modifyitems(self, items):
        for item in items:
            for pattern, cause in EXCEPTIONS.items():
                if re.search(pattern, item.nodeid):
                    item.add_marker(pytest.mark.xfail(reason=cause))


def main(suite, *options):
    redirection = Redirection(suite)
    quiet = ["-q", "-p", "no:cacheprovider", "-W", "ignore::pytest.PytestUnknownMarkWarning"]
    status = pytest.main([*quiet, *options, "--pyargs", *SUITES[suite]], [redirection])
    print(f"crossfft served {redirection.served.total()} calls: {dict(redirection.served)}")
    print(f"and left {redirection.declined.total()} to SciPy: {dict(redirection.declined)}")
    wanted = crossfft.signal.__all__ if suite == "signal" else ["fft", "irfftn", "hfft2", "idstn"]
    return status or not all(redirection.served[name] for name in wanted)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
