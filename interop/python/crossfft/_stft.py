"""The short-time Fourier transform, its inverse, and spectrograms."""

import math
import warnings
from typing import Any, Literal, SupportsFloat, SupportsInt

from crossfft import _core
from crossfft._arrays import (
    adopt,
    axis_from_front,
    complex_of,
    compute,
    dtype_of,
    floating,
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
from crossfft._options import Policy, check_choice, options
from crossfft._segments import Cut, Detrend, Segmenting, Window, cut_of, for_nothing, sample_type

_SHORTENED = "nperseg = {0} is greater than input length  = {1}, using nperseg = {1}"
EDGES = {None: "none", "zeros": "zeros", "even": "reflect"}  # those that the library adds itself


def scaling_of(scaling: str) -> str:
    if scaling not in ("spectrum", "psd"):
        raise ValueError(f"Parameter scaling={scaling!r} not in ['spectrum', 'psd']!")
    return "density" if scaling == "psd" else scaling


def _extended(x: Array, cut: Cut, boundary: str | None, padded: bool) -> Array:
    """With the samples that the first and the last segments find beyond its ends."""
    xp = library_of(x).xp
    margin = cut.length // 2
    if boundary is not None and margin > 0:
        ends = [(x[..., :1], x[..., 1 : margin + 1]), (x[..., -1:], x[..., -margin - 1 : -1])]
        for i, (end, inner) in enumerate(ends):
            mirror = xp.flip(inner, (-1,))
            ends[i] = {
                "zeros": xp.zeros_like(inner),
                "even": mirror,
                "odd": 2 * end - mirror,
                "constant": xp.broadcast_to(end, inner.shape),
            }[boundary]
        x = xp.concatenate([ends[0], x, ends[1]], axis=-1)
    missing = (cut.length - x.shape[-1]) % cut.hop % cut.length
    return resized(x, x.shape[-1] + missing) if padded else x


def _analyse(
    x: Any,
    fs: SupportsFloat,
    segments: Segmenting,
    overlap_divisor: int,
    detrend: Detrend,
    is_one_sided: bool,
    scaling: str,
    axis: int,
    output: str,
    boundary: str | None,
    padded: bool,
    policy: Policy | None,
) -> tuple[Array, Array, Array]:
    """Frequencies, times, and results whose last two axes are those of times and frequencies."""
    library, x = library_of(x), move_axis(x, axis, -1)
    cut = whole = cut_of(*segments, x.shape[-1], _SHORTENED, overlap_divisor)
    if is_one_sided and is_complex(dtype_of(x)):
        message = "Input data is complex, switching to return_onesided=False"
        warnings.warn(message, stacklevel=3)
    dtype = sample_type(is_one_sided, x)

    edges = EDGES.get(boundary)
    if edges is None or (boundary is None and padded) or cut.needs_framing(detrend):
        dtype = floating_form(dtype)
        x, edges = _extended(packed(x, dtype), cut, boundary, padded), "none"
    if cut.needs_framing(detrend):
        frames = cut.frames(x)
        if callable(detrend):
            frames, detrend = library.adopt(detrend(move_axis(frames, -1, axis))), False
            frames = move_axis(frames, axis, -1)
        x, cut = frames.reshape(*x.shape[:-1], -1), cut._replace(hop=cut.length)

    x = readable(x, dtype)
    result = complex_of(dtype) if output == "complex" else real_of(complex_of(dtype))
    settings = cut.settings(fs, detrend, scaling, edges=edges, output=output, are_whole=not padded)
    plan = _core.stft(dtype, result, samples_of(x), settings, options(policy, layout_of(x).device))
    values = compute(plan, result, x)
    times = library.arange(values.shape[-2], "float64", x) * whole.hop
    times = (times + cut.length / 2 if boundary is None else times) / float(fs)
    return cut.frequencies(fs, not is_complex(dtype), x), times, values


def _frequencies_at(values: Array, axis: int) -> Array:
    """The frequencies take the place of the samples, and the times come last."""
    return move_axis(values, -1, axis_from_front(axis, values.ndim - 1))


def _unwrapped(angles: Array) -> Array:
    xp = library_of(angles).xp
    steps = angles[..., 1:] - angles[..., :-1]
    turns = xp.cumsum(xp.sign(steps) * (abs(steps) > math.pi), -1)
    return xp.concatenate([angles[..., :1], angles[..., 1:] - 2 * math.pi * turns], axis=-1)


def stft(
    x: Any,
    fs: SupportsFloat = 1.0,
    window: Window = "hann_periodic",
    nperseg: SupportsInt | None = 256,
    noverlap: SupportsInt | None = None,
    nfft: SupportsInt | None = None,
    detrend: Detrend = False,
    return_onesided: bool = True,
    boundary: str | None = "zeros",
    padded: bool = True,
    axis: int = -1,
    scaling: Literal["spectrum", "psd"] = "spectrum",
    *,
    policy: Policy | None = None,
) -> tuple[Array, Array, Array]:
    """The frequencies, the times and the complex bins, whose last axis is that of the times."""
    check_choice("boundary", boundary, (*EDGES, "odd", "constant"))
    scale, axis = scaling_of(scaling), int(axis)
    _, x = adopt(x)
    if not all(x.shape):
        f, t, values = for_nothing(x, 3, policy)
        return f, t, values
    rest = (detrend, return_onesided, scale, axis, "complex", boundary, padded, policy)
    f, t, bins = _analyse(x, fs, (window, nperseg, noverlap, nfft), 2, *rest)
    return f, t, _frequencies_at(bins, axis)


def spectrogram(
    x: Any,
    fs: SupportsFloat = 1.0,
    window: Window = ("tukey_periodic", 0.25),
    nperseg: SupportsInt | None = None,
    noverlap: SupportsInt | None = None,
    nfft: SupportsInt | None = None,
    detrend: Detrend = "constant",
    return_onesided: bool = True,
    scaling: Literal["density", "spectrum"] = "density",
    axis: int = -1,
    mode: Literal["psd", "complex", "magnitude", "angle", "phase"] = "psd",
    *,
    policy: Policy | None = None,
) -> tuple[Array, Array, Array]:
    """The frequencies, the times and each segment's spectrum, along the last axis by time.

    `mode` is "psd", "complex", "magnitude", "angle" or "phase", which is unwrapped by frequency.
    """
    check_choice("mode", mode, ("psd", "complex", "magnitude", "angle", "phase"))
    _, x = adopt(x)
    if not all(x.shape):
        f, t, values = for_nothing(x, 3, policy)
        return f, t, values
    axis, output = int(axis), {"psd": "power", "magnitude": "magnitude"}.get(mode, "complex")
    rest = (detrend, return_onesided, scaling, axis, output, None, False, policy)
    f, t, values = _analyse(x, fs, (window, nperseg, noverlap, nfft), 8, *rest)
    if mode in ("angle", "phase"):
        values = library_of(values).xp.angle(values)
    return f, t, _frequencies_at(_unwrapped(values) if mode == "phase" else values, axis)


def istft(
    Zxx: Any,
    fs: SupportsFloat = 1.0,
    window: Window = "hann_periodic",
    nperseg: SupportsInt | None = None,
    noverlap: SupportsInt | None = None,
    nfft: SupportsInt | None = None,
    input_onesided: bool = True,
    boundary: bool = True,
    time_axis: int = -1,
    freq_axis: int = -2,
    scaling: Literal["spectrum", "psd"] = "spectrum",
    *,
    policy: Policy | None = None,
) -> tuple[Array, Array]:
    """The times and the signal whose `stft` is nearest to `Zxx`.

    It warns if the windows leave some samples out. As in SciPy, there are as many times as the
    signal has elements along its first axis.
    """
    library, bins = adopt(Zxx)
    if bins.ndim < 2:
        raise ValueError(f"Input stft must be at least 2d! Its shape is {tuple(bins.shape)}")
    time_axis, freq_axis = (axis_from_front(int(a), bins.ndim) for a in (time_axis, freq_axis))
    if time_axis == freq_axis:
        raise ValueError(f"Must specify differing time and frequency axes! Both are {time_axis}")
    bins = library.xp.moveaxis(bins, (time_axis, freq_axis), (-2, -1))
    count, given = bins.shape[-2:]

    natural = 2 * (given - 1) if input_onesided else given
    nperseg = natural if nperseg is None else int(nperseg)
    if nfft is None:
        nfft = nperseg if input_onesided and nperseg == natural + 1 else natural
    cut = cut_of(window, nperseg, noverlap, nfft)
    if cut.hop > cut.length:
        raise NotImplementedError(f"noverlap is {noverlap}, but gaps cannot be filled")

    spectrum = complex_of(floating(dtype_of(bins), library))
    dtype = real_of(spectrum) if input_onesided else spectrum
    bins = readable(resized(bins, cut.bins(input_onesided)), spectrum)
    margin = cut.length // 2 if boundary else 0
    shape = (*bins.shape[:-2], max((count - 1) * cut.hop + cut.length - 2 * margin, 0))
    settings = cut.settings(fs, False, scaling_of(scaling))
    if all(shape) and count > 0:
        layout = layout_of(bins)
        samples = _core.Samples(shape, layout.strides or ())
        chosen = options(policy, layout.device)
        plan = _core.inverse_stft(dtype, samples, settings, count, margin, chosen)
        if plan.loses_samples():
            cause = "the windows leave samples out" + ("" if boundary else ", as at the ends")
            message = f"NOLA condition failed, STFT may not be invertible: {cause}"
            warnings.warn(message, stacklevel=2)
        x = compute(plan, dtype, bins)
    else:
        x = library.zeros(shape, library.dtype(dtype), bins)
    x = move_axis(x, -1, time_axis - (freq_axis < time_axis))
    return library.arange(x.shape[0], "float64", x) / float(fs), x
