"""From the arguments of a transform in `scipy.fft` to the library's plan for it."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from crossfft import _core
from crossfft._arrays import axis_from_front, complex_of, floating, is_complex, real_of
from crossfft._libraries import NUMPY, Array, Call, Layout, Library, Runnable, Shape
from crossfft._options import options, threads_of

_MOST_AXES = 8
# From here on, mirroring half of the bins is quicker than making a real signal complex.
_LEAST_MIRRORED = 1 << 14

# An integer stands for the `n` or `axis` of a transform along one axis.
Selection: TypeAlias = int | tuple[int, ...] | None


class Kind(NamedTuple):
    direction: _core.Direction
    halves: bool = False  # one side is real, and the other holds half of the bins
    trigonometric: _core.Kind = _core.Kind.none

    @property
    def is_inverse(self) -> bool:
        return self.direction is _core.Direction.inverse

    @property
    def is_trigonometric(self) -> bool:
        return self.trigonometric is not _core.Kind.none

    def dtypes(self, signal: str) -> tuple[str, str]:
        """Of the input and the output."""
        if self.is_trigonometric:
            return signal, signal
        sides = (real_of(signal) if self.halves else complex_of(signal), complex_of(signal))
        return sides[::-1] if self.is_inverse else sides


KINDS = {
    prefix + name: Kind(direction, name == "rfft", getattr(_core.Kind, name, _core.Kind.none))
    for prefix, direction in (("", _core.Direction.forward), ("i", _core.Direction.inverse))
    for name in ("fft", "rfft", *(f"{family}{n}" for family in ("dct", "dst") for n in range(1, 5)))
}


def norm_of(norm: str | None) -> _core.Norm:
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f'Invalid norm value {norm!r}, should be "backward", "ortho" or "forward"')
    return _core.Norm[norm or "backward"]


def resolve_axes(axes: tuple[int, ...], rank: int) -> Shape:
    if any(not -rank <= axis < rank for axis in axes):
        raise ValueError(f"axes exceeds dimensionality of input: {axes} for {rank} dimensions")
    resolved = tuple(axis % rank for axis in axes)
    if len(set(resolved)) < len(resolved):
        raise ValueError(f"all axes must be unique, but {axes} names one twice")
    return resolved


def resolve(name: str, shape: Shape, s: Selection, axes: Selection) -> tuple[Shape, Shape]:
    """The transformed axes from the front, and the signal's length along each."""
    rank = len(shape)
    is_single = isinstance(axes, int)
    if isinstance(axes, int):
        axes = (axis_from_front(axes, rank),)
    elif axes is not None:
        axes = resolve_axes(axes, rank)
    elif isinstance(s, tuple) and len(s) > rank:
        raise ValueError(f"shape requires more axes than are present: {s} for {rank} dimensions")
    else:
        axes = tuple(range(rank - len(s) if isinstance(s, tuple) else 0, rank))

    lengths = [shape[axis] for axis in axes]
    if isinstance(s, int):
        lengths = [s]
    elif s is not None:
        if len(s) != len(axes):
            raise ValueError(
                "when given, axes and shape arguments have to be of the same length, "
                f"but they are {axes} and {s}"
            )
        lengths = [whole if n == -1 else n for n, whole in zip(s, lengths, strict=True)]
    elif name == "irfft" and axes and lengths[-1] > 0:
        lengths[-1] = max(2 * (lengths[-1] - 1), 0 if is_single else 1)
    if any(length < 1 for length in lengths):
        shown = lengths[0] if is_single else lengths
        raise ValueError(f"invalid number of data points ({shown}) specified")
    if not axes and KINDS[name].halves:
        raise ValueError("at least 1 axis must be transformed")
    return axes, tuple(lengths)


@dataclass(eq=False)
class Problem:
    """A transform of arrays of one layout."""

    name: str
    layout: Layout
    axes: Shape
    lengths: Shape
    norm: str | None
    workers: int | None
    policy: str | None
    in_dtype: str
    out_dtype: str
    out_shape: Shape
    is_mirrored: bool = False  # half of the bins are computed, and the rest copied
    call: Call | None = None  # from the input to a new result, if one plan does that

    @property
    def is_readable(self) -> bool:
        return self.layout.dtype == self.in_dtype and self.layout.strides is not None

    @property
    def fits_in_place(self) -> bool:
        return self.layout[:3] == (self.out_dtype, self.out_shape, ())

    @cached_property
    def for_copy(self) -> "Problem":
        """The same for a packed copy of the input, of the type that is transformed."""
        return replace(
            self, layout=self.layout._replace(dtype=self.in_dtype, strides=()), call=None
        )

    @property
    def has_parts(self) -> bool:
        """Whether the real and imaginary parts are transformed apart, as a last batch axis."""
        return KINDS[self.name].is_trigonometric and is_complex(self.in_dtype)

    @property
    def has_too_many_axes(self) -> bool:
        return len(self.layout.shape) + self.has_parts > _MOST_AXES


@lru_cache(1024)
def problem_of(
    name: str,
    library: Library,
    signature: Hashable,
    s: Selection,
    axes: Selection,
    norm: str | None,
    workers: int | None,
    policy: str | None,
) -> Problem:
    layout = library.layout(signature)
    if name == "rfft" and is_complex(layout.dtype):
        raise TypeError(f"x must be a real sequence, but it is {layout.dtype}")
    in_dtype, out_dtype = KINDS[name].dtypes(floating(layout.dtype, library))
    axes, lengths = resolve(name, layout.shape, s, axes)
    norm_of(norm)
    options(policy, layout.device, threads_of(workers))

    out_shape = list(_with_lengths(layout.shape, axes, lengths))
    if name == "rfft":
        out_shape[axes[-1]] = lengths[-1] // 2 + 1
    sides = (in_dtype, out_dtype, tuple(out_shape))
    p = Problem(name, layout, axes, lengths, norm, workers, policy, *sides)
    is_real = name == "fft" and not is_complex(layout.dtype)
    p.is_mirrored = is_real and library is NUMPY and math.prod(layout.shape) >= _LEAST_MIRRORED
    if axes and all(layout.shape) and not (p.has_too_many_axes or p.is_mirrored):
        p.call = _bound(p, library)
    return p


def _bound(p: Problem, library: Library) -> Call:
    result = (p.out_shape, p.out_dtype, p.layout.device)
    if p.is_readable:
        return library.bind(plan_for(p, (), False, False), *result)
    if not (p.for_copy.fits_in_place and library.is_mutable):
        from_copy = library.bind(plan_for(p.for_copy, (), False, library.is_mutable), *result)
        return lambda x: from_copy(library.packed(x, p.in_dtype))
    plan = plan_for(p.for_copy, (), True, True)

    def in_copy(x: Array) -> Array:
        x = library.packed(x, p.in_dtype)
        library.run(plan, x, x)
        return x

    return in_copy


def _with_lengths(shape: Shape, axes: Shape, lengths: Shape) -> Shape:
    given = dict(zip(axes, lengths, strict=True))
    return tuple(given.get(axis, extent) for axis, extent in enumerate(shape))


@lru_cache(1024)
def plan_for(p: Problem, out_strides: Shape, in_place: bool, may_overwrite: bool) -> Runnable:
    kind = KINDS[p.name]
    dtypes = (p.in_dtype, p.out_dtype)
    in_shape, in_strides = p.layout.shape, p.layout.strides or ()
    if p.has_parts:
        dtypes = (real_of(p.in_dtype), real_of(p.out_dtype))
        in_shape += (2,)
        in_strides, out_strides = (
            strides and (*(2 * stride for stride in strides), 1)
            for strides in (in_strides, out_strides)
        )
    transform = _core.Transform(
        shape=_with_lengths(in_shape, p.axes, p.lengths),
        axes=p.axes,
        direction=kind.direction,
        norm=norm_of(p.norm),
        kind=kind.trigonometric,
        in_strides=in_strides,
        out_strides=out_strides,
        in_place=in_place,
        in_shape=in_shape,
    )
    chosen = options(p.policy, p.layout.device, threads_of(p.workers), may_overwrite)
    return _core.CachedTransform(*dtypes, transform, chosen).run
