"""Arrays of any library: their types, and the few things that are done to them around a plan."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import numpy as np

from crossfft import _core
from crossfft._libraries import NUMPY, Array, Layout, Library, Shape, library_of

_COMPLEX = {"float32": "complex64", "float64": "complex128", "int16": "complex64"}
_REAL = {"complex64": "float32", "complex128": "float64"}


class ExtendedPrecisionError(NotImplementedError):
    pass


def is_complex(dtype: str) -> bool:
    return dtype.startswith("complex")


def is_extended(dtype: str) -> bool:
    return dtype in ("float128", "complex256")


def complex_of(dtype: str) -> str:
    return _COMPLEX.get(dtype, dtype)


def real_of(dtype: str) -> str:
    return _REAL.get(dtype, dtype)


def floating_form(samples: str) -> str:
    return "float32" if samples == "int16" else samples


def floating(dtype: str, library: Library) -> str:
    """The type that `scipy.fft` computes such data in."""
    if is_extended(dtype):
        raise ExtendedPrecisionError(
            f"the array is {dtype}, but crossfft has no extended precision; convert it to double"
        )
    if dtype in ("float64", "complex128"):
        return dtype
    if is_complex(dtype):
        return "complex64"
    return "float32" if "float" in dtype else library.available("float64")


def promoted(*dtypes: str) -> str:
    """The type that holds all of these floating-point ones."""
    return str(np.result_type(*dtypes))


@lru_cache(256)
def _layout(library: Library, signature: Hashable) -> Layout:
    return library.layout(signature)


def layout_of(x: Array) -> Layout:
    library = library_of(x)
    return _layout(library, library.signature(x))


def dtype_of(x: Array) -> str:
    return layout_of(x).dtype


def adopt(x: Any) -> tuple[Library, Array]:
    library = library_of(x)
    return library, library.adopt(x)


def adopt_pair(x: Any, y: Any) -> tuple[Array, Array]:
    """A list or a NumPy array joins the other on its device."""
    (first, x), (second, y) = adopt(x), adopt(y)
    if second is NUMPY:
        return x, first.from_host(y, x)
    if first is NUMPY:
        return second.from_host(x, y), y
    if first is not second:
        raise TypeError(f"one array is {first.name}'s and one {second.name}'s; convert either")
    if layout_of(x).device != layout_of(y).device:
        raise ValueError(f"one array is on {x.device} and one on {y.device}; move either")
    return x, y


def on_host(values: Any) -> Array:
    """As a NumPy array."""
    library, values = adopt(values)
    return library.to_host(values)


def readable(x: Array, dtype: str) -> Array:
    """`x` itself if a plan can read it as that type, or else a copy."""
    layout = layout_of(x)
    return x if layout.dtype == dtype and layout.strides is not None else packed(x, dtype)


def packed(x: Array, dtype: str) -> Array:
    """`x` itself if it has that type in row-major order, or else a copy."""
    layout = layout_of(x)
    return x if (layout.dtype, layout.strides) == (dtype, ()) else library_of(x).packed(x, dtype)


def samples_of(x: Array) -> _core.Samples:
    layout = layout_of(x)
    return _core.Samples(layout.shape, layout.strides or ())


def compute(plan: _core.Plan, dtype: str, x: Array, y: Array = None) -> Array:
    library = library_of(x)
    out = library.empty(plan.output_shape, library.dtype(dtype), x)
    library.run(plan.run, x, out, y)
    return out


def conjugate(x: Array) -> Array:
    library = library_of(x)
    return library.adopt(library.xp.conj(x)) if is_complex(dtype_of(x)) else x


def resized(x: Array, length: int, axis: int = -1) -> Array:
    """Cropped or padded with zeros, at the end of that axis."""
    axis %= x.ndim
    if length <= x.shape[axis]:
        return x[(slice(None),) * axis + (slice(length),)]
    library = library_of(x)
    rest = (*x.shape[:axis], length - x.shape[axis], *x.shape[axis + 1 :])
    return library.xp.concatenate([x, library.zeros(rest, x.dtype, x)], axis=axis)


def axis_from_front(axis: int, rank: int) -> int:
    if not -rank <= axis < rank:
        raise np.exceptions.AxisError(axis, rank)
    return axis % rank


def move_axis(x: Array, source: int, target: int) -> Array:
    source, target = axis_from_front(source, x.ndim), axis_from_front(target, x.ndim)
    return x if source == target else library_of(x).xp.moveaxis(x, source, target)


def overlap(a: Array, b: Array) -> bool:
    """Whether the memory that the one spans meets the other's."""
    library = library_of(a)
    (a_first, a_end), (b_first, b_end) = (_core.bounds_of(library.export(x)) for x in (a, b))
    return a_first < b_end and b_first < a_end


def check_out(out: Array, shape: Shape, dtype: str, like: Array) -> None:
    library = library_of(like)
    if library_of(out) is not library or (library is NUMPY and not isinstance(out, np.ndarray)):
        raise TypeError(f"out is a {type(out).__name__}, but must be an array of {library.name}'s")
    library.adopt(out)
    if not library.is_writable(out):
        raise ValueError("out cannot be written to")
    layout = layout_of(out)
    if layout.dtype != dtype:
        raise TypeError(f"out is {layout.dtype}, but the result is {dtype}")
    if layout.shape != tuple(shape):
        raise ValueError(f"out has shape {layout.shape}, but the result has {tuple(shape)}")
    if layout.device != layout_of(like).device:
        raise ValueError(f"out is on {out.device}, but the input is on {like.device}")


def deliver(result: Array, out: Array) -> Array:
    """The result, in `out` if that is given."""
    if out is None or out is result:
        return result
    layout = layout_of(result)
    check_out(out, layout.shape, layout.dtype, result)
    out[...] = result
    return out
