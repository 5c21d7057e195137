"""Convolution by transforms."""

import math
from typing import Any

from crossfft import _core, fft
from crossfft._arrays import (
    adopt_pair,
    compute,
    dtype_of,
    floating,
    is_complex,
    layout_of,
    packed,
    promoted,
    readable,
    real_of,
    samples_of,
)
from crossfft._libraries import HOST, Array, Shape, library_of
from crossfft._options import Mode, Policy, options
from crossfft._problems import resolve_axes
from crossfft._transforms import integers

# Blocks repay their plan, which is made for the kernel, if a large signal has many of them.
_LEAST_BLOCKED = 1 << 14
_LEAST_BLOCKS = 8
_MOST_BLOCKED_AXES = 3


def operands(in1: Any, in2: Any, mode: str) -> tuple[Array, Array]:
    a, b = adopt_pair(in1, in2)
    if a.ndim != b.ndim:
        raise ValueError(f"in1 and in2 should have the same dimensionality: {a.ndim} and {b.ndim}")
    if mode not in _core.Mode.__members__:
        raise ValueError(f"acceptable mode flags are 'valid', 'same', or 'full', not {mode!r}")
    return a, b


def kept_by(a: Array, b: Array, mode: str, axes: Shape) -> tuple[slice, ...]:
    """The part of the full convolution that the mode keeps."""
    signs = {a.shape[axis] > b.shape[axis] for axis in axes if a.shape[axis] != b.shape[axis]}
    if mode == "valid" and len(signs) > 1:
        raise ValueError(
            "For 'valid' mode, one must be at least as large as the other in every dimension, "
            f"but the shapes are {tuple(a.shape)} and {tuple(b.shape)}"
        )
    parts = []
    for axis, (m, n) in enumerate(zip(a.shape, b.shape, strict=True)):
        full = m + n - 1 if axis in axes else max(m, n)
        count = {"same": m, "valid": abs(m - n) + 1 if axis in axes else full}.get(mode, full)
        parts.append(slice((full - count) // 2, (full - count) // 2 + count))
    return tuple(parts)


def _suits_blocks(signal: Array, kernel: Array, axes: Shape) -> bool:
    return (
        len(axes) <= _MOST_BLOCKED_AXES
        and math.prod(signal.shape) >= _LEAST_BLOCKED
        and all(n == 1 or axis in axes for axis, n in enumerate(kernel.shape))
        and all(signal.shape[axis] >= _LEAST_BLOCKS * kernel.shape[axis] for axis in axes)
    )


def _in_blocks(
    signal: Array, kernel: Array, mode: str, axes: Shape, dtype: str, policy: Policy | None
) -> Array:
    library = library_of(signal)
    last = tuple(range(-len(axes), 0))
    own = dtype if is_complex(dtype_of(signal)) else real_of(dtype)
    signal = readable(library.xp.moveaxis(signal, axes, last), own)
    taps = packed(library.to_host(kernel), dtype)
    settings = _core.Convolution(_core.Mode[mode], False, [taps.shape[a] for a in axes], False)
    chosen = options(policy, layout_of(signal).device)
    plan = _core.convolve(own, dtype, samples_of(signal), taps, settings, chosen)
    return library.xp.moveaxis(compute(plan, dtype, signal), last, axes)


def _whole(a: Array, b: Array, axes: Shape, dtype: str, policy: Policy | None) -> Array:
    """The full convolution, and some zeros after it."""
    is_real = not is_complex(dtype)
    lengths = [fft.next_fast_len(a.shape[axis] + b.shape[axis] - 1, is_real) for axis in axes]
    there, back = (fft.rfftn, fft.irfftn) if is_real else (fft.fftn, fft.ifftn)
    of_a, of_b = (there(readable(x, dtype), lengths, axes, policy=policy) for x in (a, b))
    return back(of_a * of_b, lengths, axes, overwrite_x=True, policy=policy)


def fftconvolve(
    in1: Any,
    in2: Any,
    mode: Mode = "full",
    axes: fft.Integers = None,
    *,
    policy: Policy | None = None,
) -> Array:
    """Convolves two arrays along `axes`, by default all. The other axes are broadcast.

    `mode` is "full", "same" (the shape of `in1`) or "valid". A small kernel is applied to a large
    signal in blocks, by a plan that is cached with the kernel's spectrum.
    """
    a, b = operands(in1, in2, mode)
    library = library_of(a)
    options(policy, HOST)
    if a.ndim == 0:
        return a * b
    if not all((*a.shape, *b.shape)):
        return library.empty((0,), library.dtype("float64"), a)
    given = integers(axes, "axes")
    if given == ():
        raise ValueError("when provided, axes cannot be empty")
    chosen = range(a.ndim) if given is None else sorted(resolve_axes(given, a.ndim))
    pairs = list(zip(a.shape, b.shape, strict=True))
    axes = tuple(axis for axis in chosen if 1 not in pairs[axis])
    if any(m != n and 1 not in (m, n) for axis, (m, n) in enumerate(pairs) if axis not in axes):
        raise ValueError(f"incompatible shapes for in1 and in2: {a.shape} and {b.shape}")
    kept = kept_by(a, b, mode, axes)
    if not axes:
        return (a * b)[kept]

    dtype = promoted(*(floating(dtype_of(x), library) for x in (a, b)))
    if _suits_blocks(a, b, axes):
        return _in_blocks(a, b, mode, axes, dtype, policy)
    if mode != "same" and _suits_blocks(b, a, axes):
        return _in_blocks(b, a, mode, axes, dtype, policy)
    return library.packed(_whole(a, b, axes, dtype, policy)[kept], dtype)


def oaconvolve(
    in1: Any,
    in2: Any,
    mode: Mode = "full",
    axes: fft.Integers = None,
    *,
    policy: Policy | None = None,
) -> Array:
    """The same as `fftconvolve`, which works in blocks wherever that is faster."""
    return fftconvolve(in1, in2, mode, axes, policy=policy)
