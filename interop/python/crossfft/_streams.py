"""Signals that come in blocks, in host memory."""

import math
import os
import threading
from typing import Any, Literal, SupportsFloat, SupportsInt

import numpy as np

from crossfft import _core
from crossfft._arrays import adopt, complex_of, dtype_of, floating_form, is_complex, layout_of
from crossfft._libraries import HOST, Array, Shape
from crossfft._options import (
    Decision,
    Mode,
    Policy,
    check_choice,
    count_of,
    decision_of,
    member,
    options,
)
from crossfft._plans import converted, sample_type_of, taps_of
from crossfft._segments import Detrend, Window, cut_of
from crossfft._stft import EDGES, scaling_of


def _channel_axes(channels: int | None) -> Shape:
    return () if channels is None else (count_of(channels, "channels"),)


class _Stream:
    """An item is a sample, or a segment's bins, of every channel."""

    def __init__(
        self, stream: _core.Stream, dtype: str, item: Shape, out_dtype: str, out_item: Shape
    ) -> None:
        self._stream = stream
        self._dtype, self._item = dtype, item
        self._out_dtype, self._out_item = out_dtype, out_item
        self._lock, self._process = threading.Lock(), os.getpid()

    def _turn(self) -> threading.Lock:
        if self._process != (process := os.getpid()):
            if self._lock.locked():
                raise RuntimeError("the stream was in use when this process forked; make a new one")
            self._process = process
        return self._lock

    @property
    def decision(self) -> Decision:
        """That for the largest block of work so far. Its route is empty before the first."""
        with self._turn():
            return decision_of(self._stream.decision)

    def _on_host(self, block: Any) -> Array:
        library, block = adopt(block)
        if layout_of(block).device != HOST:
            raise ValueError("the block is on a GPU, but a stream takes host memory; use a plan")
        if block.ndim == 0 or tuple(block.shape[1:]) != self._item:
            wanted = ", ".join(map(str, ("n", *self._item)))
            raise ValueError(f"the block has shape {tuple(block.shape)}, but must have ({wanted})")
        return converted(library.to_host(block), self._dtype)

    def _feed(self, block: Array, ends: bool = False) -> Array:
        with self._turn():
            results = np.empty(self._stream.results_for(block, ends), self._out_dtype)
            self._stream.feed(block, ends, results)
        return results.reshape(-1, *self._out_item)

    def _end(self) -> Array:
        return self._feed(np.empty(0, self._dtype), ends=True)


class _Converting(_Stream):
    def push(self, block: Any) -> Array:
        """Takes a block of any length, and returns the results that it completes."""
        return self._feed(self._on_host(block))

    def finish(self) -> Array:
        """Returns the results that are left. The stream is then ready for another signal."""
        return self._end()


class WelchStream(_Stream):
    """`signal.welch` of a signal of any length, in bounded memory.

    Blocks have the shape (samples,), or (samples, channels) if `channels` is given.
    """

    def __init__(
        self,
        fs: SupportsFloat = 1.0,
        window: Window = "hann",
        nperseg: SupportsInt | None = None,
        noverlap: SupportsInt | None = None,
        nfft: SupportsInt | None = None,
        detrend: Detrend = "constant",
        scaling: Literal["density", "spectrum"] = "density",
        average: str = "mean",
        *,
        channels: int | None = None,
        dtype: Any = "float64",
        policy: Policy | None = None,
    ) -> None:
        check_choice("average", average, ("mean", "max"))  # a median needs every segment
        dtype, axes = sample_type_of(dtype), _channel_axes(channels)
        settings = cut_of(window, nperseg, noverlap, nfft).settings(fs, detrend, scaling, average)
        stream = _core.Stream.welch(dtype, math.prod(axes), settings, options(policy, HOST))
        super().__init__(stream, dtype, axes, dtype, ())

    def push(self, block: Any) -> None:
        """Takes a block of any length."""
        self._feed(self._on_host(block))

    def spectrum(self) -> tuple[Array, Array]:
        """The frequencies and the power so far: (bins,) or (channels, bins). More may follow."""
        with self._turn():
            frequencies, power = self._stream.spectrum()
        return np.array(frequencies), np.reshape(power, (*self._item, -1))

    def reset(self) -> None:
        """Forgets the samples so far."""
        self._end()


class CrossStream(_Stream):
    """The cross-spectrum, coherence and frequency response of two signals of any length."""

    def __init__(
        self,
        fs: SupportsFloat = 1.0,
        window: Window = "hann",
        nperseg: SupportsInt | None = None,
        noverlap: SupportsInt | None = None,
        nfft: SupportsInt | None = None,
        detrend: Detrend = "constant",
        scaling: Literal["density", "spectrum"] = "density",
        *,
        dtype: Any = "float64",
        policy: Policy | None = None,
    ) -> None:
        dtype = sample_type_of(dtype)
        settings = cut_of(window, nperseg, noverlap, nfft).settings(fs, detrend, scaling)
        stream = _core.Stream.cross(dtype, settings, options(policy, HOST))
        super().__init__(stream, dtype, (), dtype, ())

    def push(self, x: Any, y: Any) -> None:
        """Takes a block of each signal."""
        x, y = self._on_host(x), self._on_host(y)
        if len(x) != len(y):
            raise ValueError(f"x has {len(x)} samples and y has {len(y)}, but must have as many")
        self._feed(np.stack([x, y], axis=1))

    def _relation(self, name: str) -> tuple[Array, Array]:
        with self._turn():
            frequencies, values = self._stream.relation(_core.Relation[name])
        return np.array(frequencies), np.array(values)

    def csd(self) -> tuple[Array, Array]:
        """The frequencies and the cross-spectrum so far."""
        return self._relation("csd")

    def coherence(self) -> tuple[Array, Array]:
        """The frequencies and the coherence so far."""
        frequencies, values = self._relation("coherence")
        return frequencies, values.real

    def frequency_response(self, estimator: str = "h1") -> tuple[Array, Array]:
        """The frequencies and the response from x to y: "h1" suits noise in y, and "h2" in x."""
        check_choice("estimator", estimator, ("h1", "h2"))
        return self._relation(estimator)

    def reset(self) -> None:
        """Forgets the samples so far."""
        self._end()


class StftStream(_Converting):
    """`signal.stft` in blocks of (samples,), or of (samples, channels) if `channels` is given.

    The results are (segments, bins) or (segments, channels, bins). `boundary` is "zeros", "even" or
    None, which gives only the segments that lie wholly within the signal.
    """

    def __init__(
        self,
        fs: SupportsFloat = 1.0,
        window: Window = "hann",
        nperseg: SupportsInt | None = None,
        noverlap: SupportsInt | None = None,
        nfft: SupportsInt | None = None,
        detrend: Detrend = False,
        boundary: str | None = "zeros",
        scaling: Literal["spectrum", "psd"] = "spectrum",
        *,
        channels: int | None = None,
        dtype: Any = "float64",
        policy: Policy | None = None,
    ) -> None:
        check_choice("boundary", boundary, tuple(EDGES))
        dtype, axes = sample_type_of(dtype), _channel_axes(channels)
        cut = cut_of(window, nperseg, noverlap, nfft)
        edges, bins = EDGES[boundary], complex_of(dtype)
        settings = cut.settings(fs, detrend, scaling_of(scaling), edges=edges, are_whole=False)
        stream = _core.Stream.stft(dtype, bins, math.prod(axes), settings, options(policy, HOST))
        super().__init__(stream, dtype, axes, bins, (*axes, cut.bins(not is_complex(dtype))))


class InverseStftStream(_Converting):
    """Undoes a `StftStream` of the same arguments. `dtype` is the signal's."""

    def __init__(
        self,
        fs: SupportsFloat = 1.0,
        window: Window = "hann",
        nperseg: SupportsInt | None = None,
        noverlap: SupportsInt | None = None,
        nfft: SupportsInt | None = None,
        boundary: str | None = "zeros",
        scaling: Literal["spectrum", "psd"] = "spectrum",
        *,
        channels: int | None = None,
        dtype: Any = "float64",
        policy: Policy | None = None,
    ) -> None:
        check_choice("boundary", boundary, tuple(EDGES))
        dtype, axes = floating_form(sample_type_of(dtype)), _channel_axes(channels)
        cut = cut_of(window, nperseg, noverlap, nfft)
        edges, item = EDGES[boundary], (*axes, cut.bins(not is_complex(dtype)))
        settings = cut.settings(fs, False, scaling_of(scaling), edges=edges, are_whole=False)
        stream = _core.Stream.inverse_stft(dtype, math.prod(axes), settings, options(policy, HOST))
        super().__init__(stream, complex_of(dtype), item, dtype, axes)


class ConvolverStream(_Converting):
    """Convolves blocks of (samples,), or of (samples, channels) if `channels` is given.

    The kernel is (taps,), or (channels, taps) to give each channel its own. With `largest_block`,
    the stream is prepared so that every block of up to that many samples takes about as long.
    """

    def __init__(
        self,
        kernel: Any,
        mode: Mode = "full",
        *,
        channels: int | None = None,
        dtype: Any = "float64",
        largest_block: int | None = None,
        policy: Policy | None = None,
    ) -> None:
        dtype, axes = sample_type_of(dtype), _channel_axes(channels)
        taps = taps_of(kernel, dtype)
        if taps.ndim == 0 or taps.shape[:-1] not in ((), axes):
            raise ValueError(
                f"kernel has shape {taps.shape}, but there are {channels or 1} channels"
            )
        settings = _core.Convolution(member(_core.Mode, "mode", mode), False, (), taps.ndim > 1)
        rest = (taps, settings, options(policy, HOST))
        stream = _core.Stream.convolver(dtype, dtype_of(taps), math.prod(axes), *rest)
        if largest_block is not None:
            stream.prepare(count_of(largest_block, "largest_block"))
        super().__init__(stream, dtype, axes, dtype_of(taps), axes)
