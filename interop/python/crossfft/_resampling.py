"""Operations on the spectrum of a whole signal: the analytic signal, and resampling."""

from operator import index
from typing import Any

import numpy as np

from crossfft import _core, fft
from crossfft._arrays import (
    adopt,
    complex_of,
    compute,
    dtype_of,
    floating,
    is_complex,
    layout_of,
    move_axis,
    on_host,
    readable,
    real_of,
    resized,
    samples_of,
)
from crossfft._libraries import Array, library_of
from crossfft._options import Policy, check_choice, options
from crossfft._segments import Window, named_window


def hilbert(x: Any, N: int | None = None, axis: int = -1, *, policy: Policy | None = None) -> Array:
    """The analytic signal, whose imaginary part is the Hilbert transform of `x`.

    The signal is first cropped or zero-padded to `N` samples.
    """
    library, x = adopt(x)
    if is_complex(dtype_of(x)):
        raise ValueError(f"x must be real, but it is {dtype_of(x)}")
    x = move_axis(x, axis, -1)
    length = x.shape[-1] if N is None else index(N)
    if length < 1:
        raise ValueError(f"N must be positive, but it is {length}")
    dtype = floating(dtype_of(x), library)
    x, result = readable(resized(x, length), dtype), complex_of(dtype)
    plan = _core.hilbert(dtype, result, samples_of(x), options(policy, layout_of(x).device))
    return move_axis(compute(plan, result, x), -1, axis)


def _gains(window: Window, length: int) -> Array:
    """A factor for each bin, in the order of `fftfreq`."""
    if callable(window):
        return np.broadcast_to(on_host(window(np.fft.fftfreq(length))), length)
    if not hasattr(window, "shape") or isinstance(window, np.generic):
        return np.fft.fftshift(named_window(window, length).values(length))
    if window.shape != (length,):
        raise ValueError(f"window.shape={tuple(window.shape)} != ({length},), one for each bin")
    return on_host(window)


def _times(bins: Array, gains: Array) -> Array:
    dtype = dtype_of(bins)
    gains = gains.astype(dtype if np.iscomplexobj(gains) else real_of(dtype))
    return bins * library_of(bins).from_host(gains, bins)


def resample(
    x: Any,
    num: int,
    t: Any = None,
    axis: int = 0,
    window: Window = None,
    domain: str = "time",
    *,
    policy: Policy | None = None,
) -> Array:
    """`num` samples over the same time, of a signal that is taken to be periodic.

    `window` weights the spectrum, and with `domain="freq"` `x` is that spectrum. If the times `t`
    are given, the result is a pair of the samples and their new times.
    """
    check_choice("domain", domain, ("time", "freq"))
    if (num := index(num)) < 1:
        raise ValueError(f"num is {num}, but must be at least 1")
    library, x = adopt(x)
    x = move_axis(x, axis, -1)
    length, dtype = x.shape[-1], floating(dtype_of(x), library)
    x = readable(x, dtype)
    if domain == "freq" or (window is not None and is_complex(dtype)):
        dtype = complex_of(dtype)
        bins = readable(x, dtype) if domain == "freq" else fft.fft(x, policy=policy)
        x = fft.ifft(
            bins if window is None else _times(bins, _gains(window, length)), policy=policy
        )
    elif window is not None:
        gains = _gains(window, length)
        folded = (gains + np.roll(gains[::-1], 1))[: length // 2 + 1] / 2
        x = fft.irfft(_times(fft.rfft(x, policy=policy), folded), length, policy=policy)

    plan = _core.resample(dtype, samples_of(x), num, options(policy, layout_of(x).device))
    result = move_axis(compute(plan, dtype, x), -1, axis)
    if t is None:
        return result
    library, t = adopt(t)
    return result, t[0] + (t[1] - t[0]) * (length / num) * library.arange(num, "float64", t)
