"""`crossfft.signal` against `scipy.signal`."""

import inspect

import numpy as np
import pytest
import scipy.signal
from support import CASES, assert_close, noise, one_of, outcome, randoms

import crossfft

DTYPES = ["f4", "f8", "c8", "c16", ">f8", "i2", "i4", "u1"]
WINDOWS = ["hann", "hamming", "boxcar", "flattop", "bartlett", ("kaiser", 4.0), ("tukey", 0.3)]


def compare(name, signals, arguments, policy, note=""):
    """Results of one type, and warnings of one kind. SciPy's precision is only checked to be met."""
    before = [x.copy() for x in signals]
    wanted, warned = outcome(getattr(scipy.signal, name), *signals, **arguments)
    found, warns = outcome(getattr(crossfft.signal, name), *signals, **arguments, policy=policy)
    note = (note, name, [np.shape(x) for x in signals], arguments, found)
    assert all(map(np.array_equal, signals, before)), note
    if isinstance(wanted, Exception):
        assert isinstance(found, type(wanted)), (note, wanted)
        return
    assert (UserWarning in warns) == (UserWarning in warned), note
    found, wanted = (r if isinstance(r, tuple) else (r,) for r in (found, wanted))
    # Of two precisions SciPy transforms each in its own, and loses what we keep.
    is_mixed = len({np.result_type(x, "c8") for x in signals}) > 1
    for ours, theirs in zip(found, wanted, strict=True):
        assert_close(ours, theirs, note, abs(theirs).max() * 1e9 if is_mixed else 1e-3)


def random_signal(random, seed, length, dtypes=DTYPES):
    batch = tuple(random.integers(1, 4, one_of(random, 0, 0, 1, 2)))
    axis = int(random.integers(-len(batch) - 1, len(batch) + 1))
    x = noise((*batch, length), one_of(random, *dtypes), seed)
    return np.moveaxis(one_of(random, x, x[..., ::-1]), -1, axis), axis


def random_segments(random, least_overlap=0):
    length = int(random.integers(8, 40))
    return {
        "fs": one_of(random, 1.0, 48000),
        "window": one_of(random, *WINDOWS, 1 + random.random(length)),
        "nperseg": length,
        "noverlap": one_of(random, None, int(random.integers(least_overlap, length))),
        "nfft": one_of(random, None, length + int(random.integers(9))),
    }


def random_detrend(random):
    return one_of(random, False, "constant", "linear", lambda part: part - part.mean() / 2)


@pytest.mark.parametrize("name", crossfft.signal.__all__)
def test_signature_is_scipys_with_policy(name):
    def parameters(module):
        listed = inspect.signature(getattr(module, name)).parameters.values()
        return [(p.name, p.kind, str(p.default).replace("_periodic", "")) for p in listed]

    extra = [("policy", inspect.Parameter.KEYWORD_ONLY, "None")]
    assert parameters(crossfft.signal) == parameters(scipy.signal) + extra
    assert getattr(crossfft.signal, name).__doc__


def test_random_averaged_spectra(policy):
    for seed, random in randoms(CASES // 2):
        name = one_of(random, "welch", "periodogram", "csd", "coherence")
        x, axis = random_signal(random, seed, 200)
        arguments = random_segments(random, -5) | {"axis": axis, "detrend": random_detrend(random)}
        if name != "coherence":
            arguments["scaling"] = one_of(random, "density", "spectrum")
            arguments["return_onesided"] = one_of(random, True, False)
        if name in ("welch", "csd"):
            arguments["average"] = one_of(random, "mean", "median")
        if name == "periodogram":
            del arguments["nperseg"], arguments["noverlap"]
            arguments |= {"window": one_of(random, *WINDOWS), "nfft": one_of(random, None, 77, 256)}
        y = noise(x.shape, x.dtype, seed + 1)
        y = one_of(random, y, y.take(range(150), axis))
        if name == "coherence" and arguments["detrend"]:
            arguments["window"] = "hann"  # or it divides rounding errors at frequency 0
        compare(name, (x, y) if name[0] == "c" else (x,), arguments, policy, seed)


def test_random_short_time_transforms(policy):
    for seed, random in randoms(CASES):
        x, axis = random_signal(random, seed, int(random.integers(40, 200)), DTYPES[:-1])
        arguments = random_segments(random, -5) | {"axis": axis, "detrend": random_detrend(random)}
        arguments["return_onesided"] = one_of(random, True, False)
        if name := one_of(random, "stft", None):
            arguments["boundary"] = one_of(random, None, "zeros", "even", "odd", "constant")
            arguments["padded"] = one_of(random, True, False)
            arguments["scaling"] = one_of(random, "spectrum", "psd")
        else:
            arguments["scaling"] = one_of(random, "spectrum", "density")
            arguments["mode"] = one_of(random, "psd", "complex", "magnitude")
        compare(name or "spectrogram", (x,), arguments, policy, seed)


@pytest.mark.parametrize("mode", ["angle", "phase"])
def test_phases(mode):
    arguments = {"mode": mode, "axis": 0, "nperseg": 32, "detrend": False, "return_onesided": False}
    compare("spectrogram", (noise((300, 2), "c16"),), arguments, "cpu")


def test_random_inverses(policy):
    for seed, random in randoms(CASES // 2):
        arguments = random_segments(random) | {"window": one_of(random, "hamming", "boxcar")}
        arguments |= {"scaling": one_of(random, "spectrum", "psd"), "nfft": 40}
        arguments |= {key: one_of(random, True, False) for key in ("input_onesided", "boundary")}
        bins = noise((2, 21 if arguments["input_onesided"] else 40, 6), one_of(random, "c8", "c16"))
        order = list(random.permutation(3))
        arguments |= {"freq_axis": order.index(1), "time_axis": order.index(2)}
        compare("istft", (bins.transpose(order),), arguments, policy, seed)


def test_an_inverse_that_loses_samples_warns(policy):
    compare("istft", (noise((9, 5), "c16"),), {"noverlap": 0}, policy)


def test_random_convolutions(policy):
    for seed, random in randoms(CASES):
        rank = one_of(random, 1, 1, 2, 3)
        name = one_of(random, "fftconvolve", "oaconvolve", "correlate")
        dtypes = ["f4", "f8", "c8", "c16", "i8"]
        a, b = (
            noise(random.integers(1, 9, rank), one_of(random, *dtypes), seed + i) for i in (0, 1)
        )
        arguments = {"mode": one_of(random, "full", "same", "valid")}
        if name == "correlate":
            arguments["method"] = one_of(random, "auto", "fft")
        else:
            arguments["axes"] = one_of(random, None, -1)
        compare(name, (a, b), arguments, policy, seed)


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize(
    ("signal", "kernel", "axes"),
    [
        (((100000,), "f4"), ((301,), "f4"), None),
        (((20000, 3), "f8"), ((64, 1), "c16"), 0),
        (((2, 200, 150), "c8"), ((1, 5, 8), "f4"), (1, 2)),
        (((70,), "f8"), ((30000,), "f8"), None),
    ],
)
def test_long_signals_in_blocks(signal, kernel, axes, mode, policy):
    compare("oaconvolve", (noise(*signal), noise(*kernel)), {"mode": mode, "axes": axes}, policy)


@pytest.mark.parametrize("dtype", ["i8", "u8", "i4", "i2", "bool"])
def test_integers_correlate_exactly_and_wrap_around(dtype, policy):
    random = np.random.default_rng(1)
    a, b = (random.integers(-(2**63), 2**63, n).astype(dtype) for n in (3000, 500))
    assert_close(crossfft.signal.correlate(a, b, policy=policy), np.correlate(a, b, "full"))


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("shapes", [[(9,), (40,)], [(7, 9), (3, 4)], [(2, 3, 2), (4, 3, 5)]])
def test_direct_sums(shapes, mode):
    signals = [noise(shape, "c16") for shape in shapes]
    compare("correlate", signals, {"mode": mode, "method": "direct"}, "cpu")


def test_a_nan_spoils_what_a_short_kernel_reaches_or_else_warns():
    x = noise(40000)
    x[30000] = np.nan
    assert np.isnan(crossfft.signal.correlate(x, noise(9))).sum() == 9
    with pytest.warns(RuntimeWarning, match="NAN"):
        assert 99 <= np.isnan(crossfft.signal.correlate(x, noise(99))).sum() <= 4096


def test_random_whole_signals(policy):
    for seed, random in randoms(CASES // 2):
        length, other = (int(n) for n in random.integers(2, 60, 2))
        x, axis = random_signal(random, seed, length, ["f8", "c16", "i4"])
        compare("hilbert", (x,), {"N": one_of(random, None, other), "axis": axis}, policy, seed)
        window = one_of(random, None, "hann", 4.0, random.random(length), lambda f: 1 - abs(f))
        arguments = {"num": other, "axis": axis, "window": window, "t": np.arange(length) / 3}
        arguments["domain"] = one_of(random, "time", "freq") if x.dtype.kind == "c" else "time"
        compare("resample", (x,), arguments, policy, seed)


@pytest.mark.parametrize("name", ["welch", "spectrogram", "stft", "hilbert"])
def test_long_recordings(name, policy):
    compare(name, (noise((2, 1 << 19), "f4"),), {}, policy)


@pytest.mark.parametrize(
    ("name", "arguments", "error", "words"),
    [
        ("welch", {"average": "mode"}, ValueError, "average is 'mode'"),
        ("welch", {"detrend": "cubic"}, ValueError, "detrend is 'cubic'"),
        ("welch", {"window": "square"}, ValueError, "square|Unknown window"),
        ("welch", {"window": np.ones(8) * 1j}, ValueError, "real"),
        ("welch", {"fs": 0}, ValueError, "sample_rate is 0"),
        ("welch", {"axis": 1}, IndexError, "axis 1"),
        ("stft", {"boundary": "wrap"}, ValueError, "boundary is 'wrap'"),
        ("spectrogram", {"mode": "db"}, ValueError, "mode is 'db'"),
        ("resample", {"num": 0}, ValueError, "num is 0"),
        ("hilbert", {"policy": "tpu"}, ValueError, "policy is 'tpu'"),
    ],
)
def test_bad_arguments_are_named(name, arguments, error, words):
    with pytest.raises(error, match=words):
        getattr(crossfft.signal, name)(noise(300), **arguments)
