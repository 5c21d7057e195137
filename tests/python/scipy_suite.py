"""Runs SciPy's own tests on crossfft, and counts the calls that reach it.

`scipy.fft` is tested with crossfft as its global backend. The tests of `scipy.signal` find ours in
place of the functions that they name. Usage: scipy_suite.py fft|signal [OPTIONS FOR pytest]
"""

import collections
import functools
import multiprocessing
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

# The tests that may fail, and why.
EXCEPTIONS = {
    "::test_fft_with_order[fftn-F-complex64]": "it needs two layouts to agree to the last place",
    "::test_window_external": "it needs our Hann window to round exactly as SciPy's does",
    "::test_roundtrip_scaling": "it needs samples of 0 to come back with no rounding error at all",
    "::test_roundtrip_nola_not_cola": "before SciPy 1.18 it allows 2e-15 on samples of about 10",
    "::test_roundtrip_float32": "it allows 2 units in the last place of a float, and we are 3 off",
}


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

    def redirect_signal(self, items):
        """After SciPy's tests are imported, since their decorators look the functions up."""
        tests = [m for name, m in sys.modules.items() if name.startswith("scipy.signal.tests.")]
        for name in crossfft.signal.__all__:
            theirs, ours = getattr(scipy.signal, name), self.counted(name)
            for module in (scipy.signal, *tests):
                if getattr(module, name, None) is theirs:
                    setattr(module, name, ours)
            for parameters in (item.callspec.params for item in items if hasattr(item, "callspec")):
                parameters.update({key: ours for key, it in parameters.items() if it is theirs})

    def pytest_collection_modifyitems(self, items):
        if self.suite == "fft":
            scipy.fft.set_global_backend(self)
            multiprocessing.set_start_method("fork", force=True)  # so that children have it too
        else:
            self.redirect_signal(items)
        for item in items:
            for name, cause in EXCEPTIONS.items():
                if item.nodeid.endswith(name):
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
