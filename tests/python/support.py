"""Seeded data, and comparisons with SciPy's results."""

import os
import warnings

import numpy as np

CASES = int(os.environ.get("CROSSFFT_TEST_CASES", "250"))
SEED = int(os.environ.get("CROSSFFT_TEST_SEED", "1"))


def noise(shape, dtype="float64", seed=0):
    random = np.random.default_rng(seed)
    values = random.standard_normal(shape)
    if np.dtype(dtype).kind == "c":
        values = values + 1j * random.standard_normal(shape)
    elif np.dtype(dtype).kind in "biu":
        values = abs(values * 20).astype(int) % (2 if dtype == "bool" else 100)
    return np.asarray(values).astype(dtype)


def randoms(cases=CASES):
    for seed in range(SEED, SEED + cases):
        yield seed, np.random.default_rng(seed)


def one_of(random, *choices):
    return choices[random.integers(len(choices))]


def assert_close(found, wanted, note="", scale=0.0):
    """To the precision of their type, relative to the largest value or to `scale`."""
    assert (found.shape, found.dtype) == (wanted.shape, wanted.dtype), note
    if wanted.dtype.kind in "fc" and wanted.size:
        error = 200 * np.finfo(wanted.dtype).eps * max(abs(wanted).max(), scale)
        np.testing.assert_allclose(found, wanted, rtol=0, atol=error, err_msg=str(note))
    else:
        np.testing.assert_array_equal(found, wanted, err_msg=str(note))


def outcome(function, *args, **kwargs):
    """Its result or its exception, and the kinds of warning that it gave."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = function(*args, **kwargs)
        except (ValueError, TypeError, IndexError, RuntimeError) as error:
            result = error
    return result, {warning.category for warning in caught}
