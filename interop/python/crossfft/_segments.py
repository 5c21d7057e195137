"""How SciPy's arguments cut a signal into windowed segments."""

import warnings
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, SupportsFloat, SupportsInt, TypeAlias

import numpy as np

from crossfft import _core
from crossfft._arrays import complex_of, dtype_of, floating, is_complex, on_host, promoted
from crossfft._libraries import HOST, Array, library_of
from crossfft._options import Policy, check_choice, member, options

Window: TypeAlias = Any  # a name, a tuple of a name and its parameters, or the values
Segmenting: TypeAlias = tuple[Window, SupportsInt | None, SupportsInt | None, SupportsInt | None]
Detrend: TypeAlias = str | bool | None | Callable[[Array], Array]

_NARROW_INTEGERS = ("bool", "int8", "uint8", "int16", "uint16")


def is_named(window: Window) -> bool:
    return isinstance(window, str | tuple)


def _custom(values: Any) -> _core.Window:
    return _core.Window.custom(np.ascontiguousarray(values, np.float64))


def _tukey(length: int, taper: float) -> _core.Window:
    """SciPy's default for spectrograms, which should not need SciPy."""
    if length == 1 or taper <= 0:
        return _core.Window(_core.WindowName.boxcar)
    at = np.arange(length)
    rise = 2 * np.minimum(at, length - at) / (length * min(taper, 1))
    return _custom(0.5 - 0.5 * np.cos(np.pi * np.minimum(rise, 1)))


# Only short ones are kept, since the limit of the cache of plans does not count these.
_short_tukey = lru_cache(4)(_tukey)


def named_window(window: Window, length: int) -> _core.Window:
    """As `scipy.signal.get_window`, which is asked for the less usual ones."""
    name, *parameters = window if isinstance(window, tuple) else (window,)
    if isinstance(name, str):
        name = name.removesuffix("_periodic")
        if name in _core.WindowName.__members__ and not parameters:
            return _core.Window(_core.WindowName[name])
        if name == "kaiser" and len(parameters) == 1:
            return _core.Window.kaiser(float(parameters[0]))
        if name == "tukey" and len(parameters) < 2:
            taper = float(parameters[0]) if parameters else 0.5
            return _short_tukey(length, taper) if length <= 1 << 16 else _tukey(length, taper)
    try:
        from scipy.signal import get_window
    except ImportError as error:
        raise ValueError(
            f"the window {window!r} needs SciPy; install it, or pass values"
        ) from error
    return _custom(get_window((name, *parameters) if parameters else name, length))


class Cut(NamedTuple):
    window: _core.Window
    length: int
    hop: int
    points: int

    def settings(
        self,
        fs: SupportsFloat,
        detrend: Detrend,
        scaling: str,
        average: str = "mean",
        edges: str = "none",
        output: str = "natural",
        are_whole: bool = True,
    ) -> _core.Segments:
        if callable(detrend):
            raise NotImplementedError("detrend is a function, which only a whole signal can take")
        trends = {"constant": "constant", "c": "constant", "linear": "linear", "l": "linear"}
        if detrend:
            check_choice("detrend", detrend, (*trends, False))
        return _core.Segments(
            *(float(fs), self.length, self.hop, self.points, self.window),
            _core.Detrend[trends.get(str(detrend), "none")],
            member(_core.Scaling, "scaling", scaling),
            member(_core.Average, "average", average),
            *(_core.Edges[edges], _core.Output[output], are_whole),
        )

    def needs_framing(self, detrend: Detrend) -> bool:
        """Whether the segments must be gathered first, and then passed on without overlap."""
        return callable(detrend) or self.hop > self.length

    def frames(self, x: Array) -> Array:
        """A copy of each segment: (..., segments, length)."""
        library = library_of(x)
        count = (x.shape[-1] - self.length) // self.hop + 1
        starts = library.arange(count, "int64", x) * self.hop
        return x[..., starts[:, None] + library.arange(self.length, "int64", x)]

    def bins(self, is_one_sided: bool) -> int:
        return self.points // 2 + 1 if is_one_sided else self.points

    def frequencies(self, fs: SupportsFloat, is_one_sided: bool, like: Array) -> Array:
        n = self.points
        bins = library_of(like).arange(self.bins(is_one_sided), "float64", like)
        return (bins if is_one_sided else (bins + n // 2) % n - n // 2) * (
            1 / (n * (1 / float(fs)))
        )


def cut_of(
    window: Window,
    nperseg: SupportsInt | None,
    noverlap: SupportsInt | None,
    nfft: SupportsInt | None,
    samples: int | None = None,
    shortened: str = "",
    overlap_divisor: int = 2,
) -> Cut:
    """`shortened` warns that segments shrink to a signal of `samples`, given both numbers."""
    nperseg = None if nperseg is None else int(nperseg)
    if nperseg is not None and nperseg < 1:
        raise ValueError(f"Parameter nperseg={nperseg}, but nperseg must be a positive integer")
    if is_named(window):
        length = nperseg or 256
        if samples is not None and samples < length:
            warnings.warn(shortened.format(length, samples), stacklevel=4)
            length = samples
        shape = named_window(window, length)
    else:
        values = on_host(window)
        if values.ndim != 1 or np.iscomplexobj(values):
            raise ValueError(f"window must be 1-D and real, but is {values.dtype} {values.shape}")
        length = len(values)
        if nperseg not in (None, length):
            raise ValueError(
                "value specified for nperseg is different from length of window: "
                f"window must have length of {nperseg}, not {length}"
            )
        if samples is not None and samples < length:
            raise ValueError(f"the window has {length} values, but the signal only {samples}")
        shape = _custom(values)

    points = length if nfft is None else int(nfft)
    if points < length:
        raise ValueError(f"nfft must be greater than or equal to nperseg: {points} < {length}")
    overlap = length // overlap_divisor if noverlap is None else int(noverlap)
    if overlap >= length:
        raise ValueError(f"noverlap must be less than nperseg: {overlap} >= {length}")
    return Cut(shape, length, length - overlap, points)


def sample_type(is_one_sided: bool, *signals: Array) -> str:
    """SciPy analyses narrow integers in single precision, and the library reads int16 itself."""
    given = {dtype_of(x) for x in signals}
    if given == {"int16"} and is_one_sided:
        return "int16"
    library = library_of(signals[0])
    dtype = promoted(*("float32" if d in _NARROW_INTEGERS else floating(d, library) for d in given))
    return dtype if is_one_sided or is_complex(dtype) else complex_of(dtype)


def for_nothing(x: Array, count: int, policy: Policy | None) -> list[Array]:
    """What SciPy returns for an empty array: others of its shape."""
    options(policy, HOST)
    library = library_of(x)
    return [library.empty(x.shape, library.dtype("float64"), x) for _ in range(count)]
