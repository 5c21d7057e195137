"""The transforms of `scipy.fft`, with its signatures, result types and exceptions.

They take whatever NumPy does, and arrays of CuPy, PyTorch and JAX, which come back as the same kind
of array on the same device. The module is also a backend: `scipy.fft.set_backend(crossfft.fft)`.

Beside SciPy's arguments, every transform takes two by keyword:

out
    An array of the result's shape and type to write to. It may be the input itself.
policy
    How the backend is chosen: "automatic", "cpu", "gpu", "by_size" or "measure".

`workers` is the most CPU threads to use; by default crossfft chooses.
"""

import os
from collections.abc import Iterable
from functools import cache
from operator import index
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np

from crossfft import _core
from crossfft._arrays import ExtendedPrecisionError, adopt, layout_of, on_host
from crossfft._libraries import HOST, NUMPY, Array, library_of
from crossfft._options import Policy
from crossfft._transforms import hermitian, integers, transform, trigonometric

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Int: TypeAlias = SupportsIndex
Integers: TypeAlias = Int | Iterable[Int] | None

# The transforms differ in a word or two, which is plainer with their arguments side by side.
# fmt: off
__all__ = [
    "dct", "dctn", "dst", "dstn", "fft", "fft2", "fftfreq", "fftn", "fftshift", "hfft", "hfft2",
    "hfftn", "idct", "idctn", "idst", "idstn", "ifft", "ifft2", "ifftn", "ifftshift", "ihfft",
    "ihfft2", "ihfftn", "irfft", "irfft2", "irfftn", "next_fast_len", "rfft", "rfft2", "rfftfreq",
    "rfftn",
]


def fft(x: Any, n: Int | None = None, axis: Int = -1, norm: Norm = None, overwrite_x: bool = False,
        workers: int | None = None, *, plan: None = None, out: Array = None,
        policy: Policy | None = None) -> Array:
    """The discrete Fourier transform along one axis, cropped or zero-padded to `n` points."""
    n, axis = n if n is None else index(n), index(axis)
    return transform("fft", x, n, axis, norm, overwrite_x, workers, plan, out, policy)


def ifft(x: Any, n: Int | None = None, axis: Int = -1, norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, *, plan: None = None, out: Array = None,
         policy: Policy | None = None) -> Array:
    """Undoes `fft`."""
    n, axis = n if n is None else index(n), index(axis)
    return transform("ifft", x, n, axis, norm, overwrite_x, workers, plan, out, policy)


def rfft(x: Any, n: Int | None = None, axis: Int = -1, norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, *, plan: None = None, out: Array = None,
         policy: Policy | None = None) -> Array:
    """The `n // 2 + 1` bins of a real signal, along one axis."""
    n, axis = n if n is None else index(n), index(axis)
    return transform("rfft", x, n, axis, norm, overwrite_x, workers, plan, out, policy)


def irfft(x: Any, n: Int | None = None, axis: Int = -1, norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array = None, policy: Policy | None = None) -> Array:
    """Undoes `rfft`. An odd length `n` must be given, since the bins do not show it."""
    n, axis = n if n is None else index(n), index(axis)
    return transform("irfft", x, n, axis, norm, overwrite_x, workers, plan, out, policy)


def hfft(x: Any, n: Int | None = None, axis: Int = -1, norm: Norm = None, overwrite_x: bool = False,
         workers: int | None = None, *, plan: None = None, out: Array = None,
         policy: Policy | None = None) -> Array:
    """The real spectrum of a Hermitian signal, from its first half."""
    n, axis = n if n is None else index(n), index(axis)
    return hermitian("hfft", x, n, axis, norm, overwrite_x, workers, plan, out, policy)


def ihfft(x: Any, n: Int | None = None, axis: Int = -1, norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array = None, policy: Policy | None = None) -> Array:
    """Undoes `hfft`."""
    n, axis = n if n is None else index(n), index(axis)
    return hermitian("ihfft", x, n, axis, norm, overwrite_x, workers, plan, out, policy)


def fftn(x: Any, s: Integers = None, axes: Integers = None, norm: Norm = None,
         overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
         out: Array = None, policy: Policy | None = None) -> Array:
    """`fft` along several axes, by default all, cropped or zero-padded to the lengths `s`."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return transform("fft", x, s, axes, norm, overwrite_x, workers, plan, out, policy)


def ifftn(x: Any, s: Integers = None, axes: Integers = None, norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array = None, policy: Policy | None = None) -> Array:
    """Undoes `fftn`."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return transform("ifft", x, s, axes, norm, overwrite_x, workers, plan, out, policy)


def rfftn(x: Any, s: Integers = None, axes: Integers = None, norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array = None, policy: Policy | None = None) -> Array:
    """`fftn` of a real array, with half of the bins along the last of `axes`."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return transform("rfft", x, s, axes, norm, overwrite_x, workers, plan, out, policy)


def irfftn(x: Any, s: Integers = None, axes: Integers = None, norm: Norm = None,
           overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
           out: Array = None, policy: Policy | None = None) -> Array:
    """Undoes `rfftn`. `s` is the shape of the result, and must be given if it ends odd."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return transform("irfft", x, s, axes, norm, overwrite_x, workers, plan, out, policy)


def hfftn(x: Any, s: Integers = None, axes: Integers = None, norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array = None, policy: Policy | None = None) -> Array:
    """`hfft` along several axes."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return hermitian("hfft", x, s, axes, norm, overwrite_x, workers, plan, out, policy)


def ihfftn(x: Any, s: Integers = None, axes: Integers = None, norm: Norm = None,
           overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
           out: Array = None, policy: Policy | None = None) -> Array:
    """Undoes `hfftn`."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return hermitian("ihfft", x, s, axes, norm, overwrite_x, workers, plan, out, policy)


def fft2(x: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None,
         overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
         out: Array = None, policy: Policy | None = None) -> Array:
    """`fftn`, by default along the last two axes."""
    return fftn(x, s, axes, norm, overwrite_x, workers, plan=plan, out=out, policy=policy)


def ifft2(x: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array = None, policy: Policy | None = None) -> Array:
    """`ifftn`, by default along the last two axes."""
    return ifftn(x, s, axes, norm, overwrite_x, workers, plan=plan, out=out, policy=policy)


def rfft2(x: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array = None, policy: Policy | None = None) -> Array:
    """`rfftn`, by default along the last two axes."""
    return rfftn(x, s, axes, norm, overwrite_x, workers, plan=plan, out=out, policy=policy)


def irfft2(x: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None,
           overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
           out: Array = None, policy: Policy | None = None) -> Array:
    """`irfftn`, by default along the last two axes."""
    return irfftn(x, s, axes, norm, overwrite_x, workers, plan=plan, out=out, policy=policy)


def hfft2(x: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
          out: Array = None, policy: Policy | None = None) -> Array:
    """`hfftn`, by default along the last two axes."""
    return hfftn(x, s, axes, norm, overwrite_x, workers, plan=plan, out=out, policy=policy)


def ihfft2(x: Any, s: Integers = None, axes: Integers = (-2, -1), norm: Norm = None,
           overwrite_x: bool = False, workers: int | None = None, *, plan: None = None,
           out: Array = None, policy: Policy | None = None) -> Array:
    """`ihfftn`, by default along the last two axes."""
    return ihfftn(x, s, axes, norm, overwrite_x, workers, plan=plan, out=out, policy=policy)


def dct(x: Any, type: int = 2, n: Int | None = None, axis: Int = -1, norm: Norm = None,
        overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None, *,
        out: Array = None, policy: Policy | None = None) -> Array:
    """The discrete cosine transform of type 1 to 4, along one axis."""
    n, axis = n if n is None else index(n), index(axis)
    return trigonometric("dct", x, type, n, axis, norm, overwrite_x, workers, orthogonalize,
                         out, policy)


def idct(x: Any, type: int = 2, n: Int | None = None, axis: Int = -1, norm: Norm = None,
         overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
         *, out: Array = None, policy: Policy | None = None) -> Array:
    """Undoes `dct` of the same type."""
    n, axis = n if n is None else index(n), index(axis)
    return trigonometric("idct", x, type, n, axis, norm, overwrite_x, workers, orthogonalize,
                         out, policy)


def dst(x: Any, type: int = 2, n: Int | None = None, axis: Int = -1, norm: Norm = None,
        overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None, *,
        out: Array = None, policy: Policy | None = None) -> Array:
    """The discrete sine transform of type 1 to 4, along one axis."""
    n, axis = n if n is None else index(n), index(axis)
    return trigonometric("dst", x, type, n, axis, norm, overwrite_x, workers, orthogonalize,
                         out, policy)


def idst(x: Any, type: int = 2, n: Int | None = None, axis: Int = -1, norm: Norm = None,
         overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
         *, out: Array = None, policy: Policy | None = None) -> Array:
    """Undoes `dst` of the same type."""
    n, axis = n if n is None else index(n), index(axis)
    return trigonometric("idst", x, type, n, axis, norm, overwrite_x, workers, orthogonalize,
                         out, policy)


def dctn(x: Any, type: int = 2, s: Integers = None, axes: Integers = None, norm: Norm = None,
         overwrite_x: bool = False, workers: int | None = None, *,
         orthogonalize: bool | None = None, out: Array = None,
         policy: Policy | None = None) -> Array:
    """`dct` along several axes, by default all."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return trigonometric("dct", x, type, s, axes, norm, overwrite_x, workers, orthogonalize,
                         out, policy)


def idctn(x: Any, type: int = 2, s: Integers = None, axes: Integers = None, norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
          *, out: Array = None, policy: Policy | None = None) -> Array:
    """Undoes `dctn` of the same type."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return trigonometric("idct", x, type, s, axes, norm, overwrite_x, workers, orthogonalize,
                         out, policy)


def dstn(x: Any, type: int = 2, s: Integers = None, axes: Integers = None, norm: Norm = None,
         overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
         *, out: Array = None, policy: Policy | None = None) -> Array:
    """`dst` along several axes, by default all."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return trigonometric("dst", x, type, s, axes, norm, overwrite_x, workers, orthogonalize,
                         out, policy)


def idstn(x: Any, type: int = 2, s: Integers = None, axes: Integers = None, norm: Norm = None,
          overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
          *, out: Array = None, policy: Policy | None = None) -> Array:
    """Undoes `dstn` of the same type."""
    s, axes = integers(s, "shape"), integers(axes, "axes")
    return trigonometric("idst", x, type, s, axes, norm, overwrite_x, workers, orthogonalize,
                         out, policy)
# fmt: on


def fftfreq(n: Int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    """The frequency of each bin of `fft`, for samples `d` apart, as an array of the module `xp`."""
    return (xp or np).fft.fftfreq(index(n), d, **({} if device is None else {"device": device}))


def rfftfreq(n: Int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    """The same for `rfft`."""
    return (xp or np).fft.rfftfreq(index(n), d, **({} if device is None else {"device": device}))


def fftshift(x: Any, axes: Integers = None) -> Array:
    """Moves the bin of frequency 0 to the middle of those axes, by default all."""
    library, x = adopt(x)
    return library.xp.fft.fftshift(x, axes)


def ifftshift(x: Any, axes: Integers = None) -> Array:
    """Undoes `fftshift`."""
    library, x = adopt(x)
    return library.xp.fft.ifftshift(x, axes)


def next_fast_len(target: Int, real: bool = False) -> int:
    """The least length from `target` up that both backends transform quickly.

    For a `real` transform that is an even one.
    """
    if (target := index(target)) < 0:
        raise ValueError(f"target is {target}, but must not be negative")
    if target < 2:
        return target
    return 2 * _core.next_fast_length(-(-target // 2)) if real else _core.next_fast_length(target)


__ua_domain__ = "numpy.scipy.fft"


def __ua_function__(method: Any, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Serves `scipy.fft`, which keeps the Hankel transforms and extended precision."""
    if (function := globals().get(method.__name__)) is not None:
        x, *rest = args or (kwargs["x"],)
        try:
            return function(
                _as_scipy_sees(x), *rest, **{k: v for k, v in kwargs.items() if k != "x"}
            )
        except ExtendedPrecisionError:
            pass
    _keep_scipy_as_fallback()
    return NotImplemented


def _as_scipy_sees(x: Any) -> Any:
    """Unless told otherwise, SciPy turns any array in host memory into NumPy's."""
    if library_of(x) is NUMPY or os.environ.get("SCIPY_ARRAY_API"):
        return x
    return on_host(x) if layout_of(adopt(x)[1]).device == HOST else x


@cache
def _keep_scipy_as_fallback() -> None:
    """A global backend displaces SciPy's own, which then serves only if it is registered."""
    import scipy.fft

    scipy.fft.register_backend("scipy")
