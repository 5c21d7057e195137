"""Welch's method, for one signal or two."""

from collections.abc import Callable
from typing import Any, Literal, SupportsFloat, SupportsInt

import numpy as np

from crossfft import _core
from crossfft._arrays import (
    adopt,
    adopt_pair,
    axis_from_front,
    complex_of,
    compute,
    floating_form,
    is_complex,
    layout_of,
    move_axis,
    packed,
    readable,
    real_of,
    resized,
    samples_of,
)
from crossfft._libraries import Array, library_of
from crossfft._options import Policy, options
from crossfft._segments import (
    Cut,
    Detrend,
    Segmenting,
    Window,
    cut_of,
    for_nothing,
    is_named,
    sample_type,
)

_SHORTENED = "nperseg={0} is greater than signal length {1}, so segments have {1} samples"


def _aligned(x: Array, y: Array) -> list[Array]:
    """Both in one shape. The shorter gains zeros."""
    try:
        batch = np.broadcast_shapes(x.shape[:-1], y.shape[:-1])
    except ValueError:
        shapes = f"{tuple(x.shape[:-1])} and {tuple(y.shape[:-1])}"
        raise ValueError(f"x and y cannot be broadcast together: batches of {shapes}") from None
    lengths = (x.shape[-1], y.shape[-1])
    length = max(lengths) if all(lengths + batch) else min(lengths)
    return [library_of(s).xp.broadcast_to(resized(s, length), (*batch, length)) for s in (x, y)]


def _joined_frames(x: Array, cut: Cut, detrend: Callable[[Array], Array] | None) -> Array:
    frames = cut.frames(x)
    each = (frames[..., i, :] for i in range(frames.shape[-2]))
    library = library_of(x)
    parts = [detrend(s) if detrend else s for s in each]
    return library.adopt(library.xp.concatenate(parts, axis=-1))


def _estimate(
    quantity: _core.Quantity,
    signals: list[Array],
    fs: SupportsFloat,
    segments: Segmenting,
    detrend: Detrend,
    is_one_sided: bool,
    scaling: str,
    axis: int,
    average: str,
    policy: Policy | None,
) -> tuple[Array, Array]:
    axis = int(axis)
    signals = [move_axis(x, axis, -1) for x in signals]
    signals = _aligned(*signals) if len(signals) == 2 else signals
    if not all(signals[0].shape):
        f, values = for_nothing(move_axis(signals[0], -1, axis), 2, policy)
        return f, values

    cut = cut_of(*segments, signals[0].shape[-1], _SHORTENED)
    dtype = sample_type(is_one_sided, *signals)
    if cut.needs_framing(detrend):
        function, detrend = (detrend, False) if callable(detrend) else (None, detrend)
        dtype = floating_form(dtype)
        signals = [_joined_frames(packed(x, dtype), cut, function) for x in signals]
        cut = cut._replace(hop=cut.length)
    signals = [readable(x, dtype) for x in signals]
    if layout_of(signals[0]) != layout_of(signals[-1]):
        signals = [packed(x, dtype) for x in signals]

    x = signals[0]
    settings = cut.settings(fs, detrend, scaling, average)
    plan = _core.welch(
        quantity, dtype, samples_of(x), settings, options(policy, layout_of(x).device)
    )
    bins = complex_of(dtype)
    values = compute(plan, bins if quantity is _core.Quantity.csd else real_of(bins), *signals)
    return cut.frequencies(fs, not is_complex(dtype), x), move_axis(values, -1, axis)


def welch(
    x: Any,
    fs: SupportsFloat = 1.0,
    window: Window = "hann_periodic",
    nperseg: SupportsInt | None = None,
    noverlap: SupportsInt | None = None,
    nfft: SupportsInt | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Literal["density", "spectrum"] = "density",
    axis: int = -1,
    average: str = "mean",
    *,
    policy: Policy | None = None,
) -> tuple[Array, Array]:
    """The frequencies and the power spectrum, averaged over overlapping segments.

    Segments have 256 samples unless `nperseg` or the window's values say otherwise. Beside SciPy's
    "mean" and "median", `average` may be "max".
    """
    segments = (window, nperseg, noverlap, nfft)
    rest = (detrend, return_onesided, scaling, axis, average, policy)
    return _estimate(_core.Quantity.power, [adopt(x)[1]], fs, segments, *rest)


def periodogram(
    x: Any,
    fs: SupportsFloat = 1.0,
    window: Window = "boxcar",
    nfft: SupportsInt | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Literal["density", "spectrum"] = "density",
    axis: int = -1,
    *,
    policy: Policy | None = None,
) -> tuple[Array, Array]:
    """The frequencies and the power spectrum of the whole signal, cropped or padded to `nfft`."""
    _, x = adopt(x)
    length = x.shape[axis_from_front(axis, x.ndim)]
    nfft = None if nfft is None else int(nfft)
    if nfft is not None and nfft < length:
        if nfft < 1:
            raise ValueError(f"nfft is {nfft}, but must be at least 1")
        x, length = resized(x, nfft, axis), nfft
    window = "boxcar" if window is None else window
    if not is_named(window) and len(window) != length > 0:
        raise ValueError(
            "the size of the window must be the same size of the input on the specified axis: "
            f"{length}, not {len(window)}"
        )
    rest = (detrend, return_onesided, scaling, axis)
    return welch(x, fs, window, length, 0, nfft, *rest, policy=policy)


def csd(
    x: Any,
    y: Any,
    fs: SupportsFloat = 1.0,
    window: Window = "hann_periodic",
    nperseg: SupportsInt | None = None,
    noverlap: SupportsInt | None = None,
    nfft: SupportsInt | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Literal["density", "spectrum"] = "density",
    axis: int = -1,
    average: str = "mean",
    *,
    policy: Policy | None = None,
) -> tuple[Array, Array]:
    """The frequencies and the cross-spectrum conj(X) Y, by Welch's method.

    As in SciPy, the result is real if `y` is the very object `x`.
    """
    segments = (window, nperseg, noverlap, nfft)
    rest = (detrend, return_onesided, scaling, axis, average, policy)
    if y is x:
        return _estimate(_core.Quantity.power, [adopt(x)[1]], fs, segments, *rest)
    return _estimate(_core.Quantity.csd, list(adopt_pair(x, y)), fs, segments, *rest)


def coherence(
    x: Any,
    y: Any,
    fs: SupportsFloat = 1.0,
    window: Window = "hann_periodic",
    nperseg: SupportsInt | None = None,
    noverlap: SupportsInt | None = None,
    nfft: SupportsInt | None = None,
    detrend: Detrend = "constant",
    axis: int = -1,
    *,
    policy: Policy | None = None,
) -> tuple[Array, Array]:
    """The frequencies and the magnitude-squared coherence, from 0 to 1."""
    x, y = adopt_pair(x, y)
    segments = (window, nperseg, noverlap, nfft)
    rest = (detrend, True, "density", axis, "mean", policy)
    if len({s.shape[axis_from_front(int(axis), s.ndim)] for s in (x, y)}) == 1:
        return _estimate(_core.Quantity.coherence, [x, y], fs, segments, *rest)
    # Each power is then the mean of that signal's own segments.
    f, cross = _estimate(_core.Quantity.csd, [x, y], fs, segments, *rest)
    of_x, of_y = (_estimate(_core.Quantity.power, [s], fs, segments, *rest)[1] for s in (x, y))
    return f, abs(cross) ** 2 / of_x / of_y
