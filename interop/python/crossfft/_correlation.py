"""Correlation, which unlike convolution by transforms keeps the type of its inputs."""

import math
import warnings
from typing import Any, Literal

import numpy as np

from crossfft._arrays import conjugate, is_extended, on_host, readable
from crossfft._convolution import fftconvolve, kept_by, operands
from crossfft._libraries import HOST, NUMPY, Array, library_of
from crossfft._options import Mode, Policy, check_choice, options

# NumPy's sums are as quick as transforms for so few products, taps or outputs.
_FEW_PRODUCTS = 1 << 16
_FEW_TERMS = 16
_FEW_SHIFTS = 64  # along several axes, each tap is a step of a loop in Python
# A transform's error is a few units in the last place of the product of the inputs' norms. Up to
# this product, it stays far below a half.
_MOST_EXACT = 2.0**47


def _summed(a: Array, b: Array, mode: Mode, kept: tuple[slice, ...]) -> Array:
    """The convolution of NumPy arrays, in their own type."""
    if a.ndim == 1:
        return np.convolve(a, b, "valid") if mode == "valid" else np.convolve(a, b)[kept]
    small, large = sorted((a, b), key=np.size)
    if mode == "valid":
        windows = np.lib.stride_tricks.sliding_window_view(large, small.shape)
        axes = list(range(2 * a.ndim))
        return np.einsum(windows, axes, np.flip(small), axes[a.ndim :], axes[: a.ndim])
    full = np.zeros(np.add(a.shape, b.shape) - 1, np.result_type(a, b))
    for at in np.ndindex(small.shape):
        part = tuple(slice(i, i + n) for i, n in zip(at, large.shape, strict=True))
        full[part] += large * small[tuple(slice(i, i + 1) for i in at)]
    return full[kept]


def _is_quick_to_sum(a: Array, b: Array, kept: tuple[slice, ...]) -> bool:
    taps: int = min(a.size, b.size)
    outputs: int = math.prod(part.stop - part.start for part in kept)
    if a.ndim > 1:
        return taps <= _FEW_SHIFTS and taps * outputs <= _FEW_PRODUCTS
    return min(taps, outputs) <= _FEW_TERMS or taps * outputs <= _FEW_PRODUCTS


def _exactly(a: Array, b: Array, mode: Mode, policy: Policy | None) -> Array:
    """The convolution of int64 arrays. Large numbers are split into their high and low bits."""
    library = library_of(a)
    doubles = [library.packed(x, "float64") for x in (a, b)]
    if math.prod(math.sqrt((x * x).sum()) for x in doubles) <= _MOST_EXACT:
        rounded = library.xp.round(fftconvolve(doubles[0], doubles[1], mode, policy=policy))
        return library.packed(rounded, "int64")
    of_a, of_b = (int(abs(x).max()).bit_length() for x in doubles)
    x, bits = (a, of_a // 2) if of_a >= of_b else (b, of_b // 2)
    high, low = (
        _exactly(part, b, mode, policy) if of_a >= of_b else _exactly(a, part, mode, policy)
        for part in (x >> bits, x & ((1 << bits) - 1))
    )
    return (high << bits) + low


def correlate(
    in1: Any,
    in2: Any,
    mode: Mode = "full",
    method: Literal["auto", "direct", "fft"] = "auto",
    *,
    policy: Policy | None = None,
) -> Array:
    """Cross-correlates two arrays along all of their axes. Integers are correlated exactly.

    Direct sums are NumPy's, and run on the CPU.
    """
    a, b = operands(in1, in2, mode)
    check_choice("method", method, ("auto", "direct", "fft"))
    options(policy, HOST)
    if a.ndim == 0:
        return a * conjugate(b)
    if not all((*a.shape, *b.shape)):
        raise ValueError(f"in1 and in2 must not be empty, but have shapes {a.shape} and {b.shape}")
    library, axes = library_of(a), tuple(range(a.ndim))
    b = library.xp.flip(conjugate(b), axes)
    kept = kept_by(a, b, mode, axes)
    dtype = str(library.xp.result_type(a, b)).removeprefix("torch.")
    is_whole = "int" in dtype or dtype == "bool"

    lacks_digits = is_extended(dtype) or (is_whole and library.available("float64") != "float64")
    must_sum = method == "direct" or (method == "auto" and (lacks_digits or dtype == "object"))
    if must_sum and policy == "gpu":
        raise NotImplementedError(f'policy is "gpu", but direct sums of {dtype} run on the CPU')
    may_sum = method == "auto" and library is NUMPY and policy != "gpu"
    if must_sum or (may_sum and _is_quick_to_sum(a, b, kept)):
        return library.from_host(_summed(on_host(a), on_host(b), mode, kept), a)
    if is_whole and not lacks_digits:
        return readable(_exactly(readable(a, "int64"), readable(b, "int64"), mode, policy), dtype)

    result = fftconvolve(a, b, mode, policy=policy)
    if library is NUMPY and not np.isfinite(result).all():
        message = (
            "Use of fft convolution on input with NAN or inf spreads them; try method='direct'"
        )
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return readable(library.xp.round(result) if is_whole else result, dtype)
