"""Held plans, and streams."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import scipy.fft
import scipy.signal
from support import assert_close, noise

import crossfft


@pytest.mark.parametrize(
    ("kind", "dtype", "reference"),
    [
        ("fft", "c8", scipy.fft.fftn),
        ("ifft", "c16", scipy.fft.ifftn),
        ("rfft", "f4", scipy.fft.rfftn),
        ("dst3", "f8", lambda x, **rest: scipy.fft.dstn(x, 3, **rest)),
    ],
)
def test_a_plan_and_its_inverse(kind, dtype, reference, policy):
    x = noise((6, 3, 15), dtype)
    plan = crossfft.Plan(x.shape, dtype, kind, (0, -1), "ortho", policy=policy)
    wanted = reference(x, axes=(0, -1), norm="ortho")
    assert (plan.output_shape, plan.output_dtype) == (wanted.shape, wanted.dtype)
    assert plan.decision.backend == policy
    assert_close(plan(x), wanted)
    assert_close(plan(np.asfortranarray(x), np.asfortranarray(0 * wanted)), wanted)
    assert_close(plan.inverse()(wanted), x)


def test_a_windowed_plan_reads_int16(place):
    x, window, gains = noise((4, 64), "i2"), np.hanning(64), noise(33, "c16")
    plan = crossfft.Plan(x.shape, x.dtype, "rfft", 1, in_weights=window, out_weights=gains)
    assert_close(place.get(plan(place.put(x))), (np.fft.rfft(x * window) * gains).astype("c8"))


def test_a_filter_and_a_convolver(place):
    x, response, kernel = noise((3, 20, 30), "f4"), noise((20, 16), "c8"), noise((3, 4), "f4")
    device = 0 if place.is_gpu else None
    blur = crossfft.Filter(x.shape, "f4", place.put(response), (1, 2), device=device)
    wanted = scipy.fft.irfft2(scipy.fft.rfft2(x) * response)
    assert_close(place.get(blur(place.put(x))), wanted)
    convolver = crossfft.Convolver(x.shape, "f4", kernel, "same", correlate=True, device=device)
    wanted = scipy.signal.correlate(x, kernel[None], "same", "direct")
    assert_close(place.get(convolver(place.put(x))), wanted)
    assert not place.is_gpu or convolver.decision.route == "resident"


def test_threads_share_a_plan():
    plan, inputs = crossfft.Plan(1 << 15), [noise(1 << 15, "c16", seed) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        for x, found in zip(inputs, pool.map(plan, inputs), strict=True):
            assert_close(found, np.fft.fft(x))


@pytest.mark.parametrize(
    ("attempt", "error", "words"),
    [
        (lambda: crossfft.Plan(8)(np.ones(9)), ValueError, r"\(9,\), but the plan takes \(8,\)"),
        (lambda: crossfft.Plan(2, "f4", "rfft")([1j, 2]), TypeError, "cannot hold"),
        (lambda: crossfft.Plan(2, "i2", "rfft")([1e5, 2]), TypeError, "cannot hold"),
        (lambda: crossfft.Plan(8, "c8", "rfft"), TypeError, "is real"),
        (lambda: crossfft.Plan(8, "f2"), TypeError, "float16"),
        (lambda: crossfft.Plan(8, axes=()), ValueError, "axes is empty"),
        (lambda: crossfft.Plan(8, threads=2), TypeError, "'threads'"),
        (lambda: crossfft.Plan(8, expected_runs=1e6), TypeError, "expected_runs is 1000000.0"),
        (lambda: crossfft.Plan(8, device=99), ValueError, "device is 99"),
        (lambda: crossfft.Plan(8, in_weights=[1]), ValueError, r"must have \(8,\)"),
        (lambda: crossfft.Plan(2, in_weights=[1, 2]).inverse(), ValueError, "weights"),
        (lambda: crossfft.Filter((4, 6), "f4", np.ones((2, 8))), ValueError, r"have \(4, 4\)"),
        (lambda: crossfft.WelchStream(channels=2).push(np.ones(8)), ValueError, r"\(n, 2\)"),
        (lambda: crossfft.StftStream(detrend=abs), NotImplementedError, "function"),
        (lambda: crossfft.ConvolverStream(np.ones((3, 4)), channels=2), ValueError, "2 channels"),
    ],
)
def test_mistakes_are_named(attempt, error, words):
    with pytest.raises(error, match=words):
        attempt()


def blocks_of(x):
    return np.split(x, [1, 1, 300, 2000, 2007])


def through(stream, x):
    return np.concatenate([*map(stream.push, blocks_of(x)), stream.finish()])


def test_welch_in_blocks(policy):
    x = noise((5000, 2))
    stream = crossfft.WelchStream(100, nperseg=128, channels=2, policy=policy)
    stream.push(x + 1)
    stream.reset()
    for block in blocks_of(x):
        stream.push(block)
    for found, wanted in zip(
        stream.spectrum(), scipy.signal.welch(x.T, 100, nperseg=128), strict=True
    ):
        assert_close(found, wanted)
    assert stream.decision.backend == policy


def test_two_signals_in_blocks():
    x, y, stream = noise(5000), noise(5000, seed=1), crossfft.CrossStream()
    for pair in zip(blocks_of(x), blocks_of(y), strict=True):
        stream.push(*pair)
    cross = scipy.signal.csd(x, y)[1]
    assert_close(stream.csd()[1], cross)
    assert_close(stream.coherence()[1], scipy.signal.coherence(x, y)[1])
    assert_close(stream.frequency_response()[1], cross / scipy.signal.welch(x)[1])


def test_the_stft_and_its_inverse_in_blocks(policy):
    x, arguments = noise((5000, 3), "f4"), {"nperseg": 64, "channels": 3, "dtype": "f4"}
    bins = through(crossfft.StftStream(**arguments, policy=policy), x)
    assert_close(bins, scipy.signal.stft(x, nperseg=64, axis=0)[2].transpose(2, 1, 0))
    assert_close(through(crossfft.InverseStftStream(**arguments, policy=policy), bins)[:5000], x)


@pytest.mark.parametrize("largest_block", [None, 64])
def test_convolution_in_blocks(largest_block):
    x, kernels = noise((5000, 2)), noise((2, 700))
    stream = crossfft.ConvolverStream(kernels, channels=2, largest_block=largest_block)
    wanted = np.stack([np.convolve(x[:, i], kernels[i]) for i in (0, 1)], axis=1)
    assert_close(through(stream, x), wanted)
