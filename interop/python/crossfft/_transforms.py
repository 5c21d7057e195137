"""Runs the transforms of `crossfft.fft` on arrays of any type and layout."""

import itertools
import math
from numbers import Number
from operator import index
from typing import Any

import numpy as np

from crossfft import _core
from crossfft._arrays import (
    adopt,
    check_out,
    conjugate,
    deliver,
    layout_of,
    overlap,
    real_of,
)
from crossfft._libraries import NUMPY, Array, Library, Shape, library_of
from crossfft._problems import KINDS, Problem, Selection, norm_of, plan_for, problem_of


def integers(values: Any, argument: str) -> Shape | None:
    if values is None:
        return None
    try:
        return tuple(map(index, (values,) if isinstance(values, Number) else values))
    except TypeError:
        message = f"{argument} must be a scalar or iterable of integers, but it is {values!r}"
        raise ValueError(message) from None


def transform(
    name: str,
    x: Any,
    s: Selection,
    axes: Selection,
    norm: str | None,
    overwrite: bool,
    workers: int | None,
    plan: object,
    out: Array,
    policy: str | None,
) -> Array:
    if plan is not None:
        raise NotImplementedError(
            "a precomputed plan cannot be passed; call a crossfft.Plan itself"
        )
    if type(x) is np.ndarray:
        library = NUMPY
    else:
        library = library_of(x)
        x = library.adopt(x)
    if workers is not None:
        workers = index(workers)
    p = problem_of(name, library, library.signature(x), s, axes, norm, workers, policy)
    if p.call is None or overwrite or out is not None:
        return deliver(_solve(p, library, x, overwrite, out), out)
    return p.call(x)


def _solve(p: Problem, library: Library, x: Array, overwrite: bool, out: Array) -> Array:
    """The result, which is `out` if that can be written directly."""
    if not p.axes:
        return x
    if out is not None:
        check_out(out, p.out_shape, p.out_dtype, x)
    if not all(p.layout.shape):
        return library.zeros(p.out_shape, library.dtype(p.out_dtype), x)
    if p.has_too_many_axes:
        return _axis_by_axis(p, x)
    if p.is_mirrored:
        return _mirrored(p, x)
    if not p.is_readable:
        p, x, overwrite = p.for_copy, library.packed(x, p.in_dtype), True
    overwrite = overwrite and library.is_writable(x)

    if out is None and overwrite and p.fits_in_place:
        out = x
    strides = None if out is None else layout_of(out).strides
    if strides is None or (out is not x and overlap(x, out)):
        out, strides = library.empty(p.out_shape, library.dtype(p.out_dtype), x), ()
    library.run(plan_for(p, strides, out is x, overwrite), x, out)
    library.note_write(out)
    if overwrite:
        library.note_write(x)
    return out


def _again(p: Problem, name: str, x: Array, s: Selection, axes: Selection, out: Array) -> Array:
    return transform(name, x, s, axes, p.norm, False, p.workers, None, out, p.policy)


def _axis_by_axis(p: Problem, x: Array) -> Array:
    steps = [(p.name, axis, length) for axis, length in zip(p.axes, p.lengths, strict=True)]
    if KINDS[p.name].halves:
        steps[:-1] = [(p.name.replace("r", ""), axis, length) for _, axis, length in steps[:-1]]
    for name, axis, length in reversed(steps) if p.name == "rfft" else steps:
        before, after = x.shape[:axis], x.shape[axis + 1 :]
        x = _again(p, name, x.reshape(math.prod(before), x.shape[axis], -1), length, 1, None)
        x = x.reshape(*before, -1, *after)
    return x


def _mirrored(p: Problem, x: Array) -> Array:
    """All bins of a real signal, of which the second half are the first's conjugates."""
    out = np.empty(p.out_shape, p.out_dtype)
    last, n = p.axes[-1], p.lengths[-1]
    _again(p, "rfft", x, p.lengths, p.axes, out[(slice(None),) * last + (slice(n // 2 + 1),)])
    pieces = [[(slice(None), slice(None))]] * out.ndim
    for axis in p.axes:
        pieces[axis] = [(slice(1), slice(1)), (slice(1, None), slice(None, 0, -1))]
    pieces[last] = [(slice(n // 2 + 1, None), slice((n - 1) // 2, 0, -1))]
    for piece in itertools.product(*pieces):
        target, source = zip(*piece, strict=True)
        np.conjugate(out[source], out=out[target])
    return out


def hermitian(
    name: str,
    x: Any,
    s: Selection,
    axes: Selection,
    norm: str | None,
    overwrite: bool,
    workers: int | None,
    plan: object,
    out: Array,
    policy: str | None,
) -> Array:
    """The real transforms with the other sign: those of the conjugates, scaled the other way."""
    norm = {"backward": "forward", "ortho": "ortho", "forward": "backward"}[norm_of(norm).name]
    if name == "ihfft":
        bins = transform("rfft", x, s, axes, norm, overwrite, workers, plan, None, policy)
        return deliver(conjugate(bins), out)
    _, x = adopt(x)
    bins = conjugate(x)
    return transform("irfft", bins, s, axes, norm, bins is not x, workers, plan, out, policy)


# The values that are scaled by the root of 2 to make a transform's matrix orthogonal: of its input,
# which are multiplied, and of its output, which are divided.
_ENDS: dict[str, tuple[Shape, Shape]] = {
    "dct1": ((0, -1), (0, -1)),
    "dct2": ((), (0,)),
    "dct3": ((0,), ()),
    "dst2": ((), (-1,)),
    "dst3": ((-1,), ()),
}


def trigonometric(
    family: str,
    x: Any,
    type: int,
    s: Selection,
    axes: Selection,
    norm: str | None,
    overwrite: bool,
    workers: int | None,
    orthogonalize: bool | None,
    out: Array,
    policy: str | None,
) -> Array:
    if (name := f"{family}{index(type)}") not in KINDS:
        raise ValueError(f"invalid {family[-3:].upper()} type {type}; it must be 1, 2, 3 or 4")
    kind = KINDS[name]
    is_orthogonal = norm_of(norm) is _core.Norm.ortho  # as the library has it
    ends = _ENDS.get(kind.trigonometric.name)
    if orthogonalize is None or bool(orthogonalize) == is_orthogonal or ends is None:
        return transform(name, x, s, axes, norm, overwrite, workers, None, out, policy)

    (library, x), workers = adopt(x), None if workers is None else index(workers)
    p = problem_of(name, library, library.signature(x), s, axes, norm, workers, policy)
    of_input, of_output = ends[::-1] if kind.is_inverse else ends
    factor = math.sqrt(2 if orthogonalize else 0.5)
    if p.axes:
        x = _scale_ends(p, library.packed(x, p.in_dtype), of_input, factor)
        x = _scale_ends(p, _again(p, name, x, s, axes, None), of_output, 1 / factor)
    return deliver(x, out)


def _scale_ends(p: Problem, x: Array, ends: Shape, factor: float) -> Array:
    for axis, length in zip(p.axes, p.lengths, strict=True):
        weights = np.ones(max(length, x.shape[axis]), real_of(p.in_dtype))
        weights[[end % length for end in ends]] = factor
        weights = weights[: x.shape[axis]].reshape(-1, *(1,) * (x.ndim - 1 - axis))
        x = x * library_of(x).from_host(weights, x)
    return x
