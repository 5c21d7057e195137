"""What differs between the arrays of NumPy, CuPy, PyTorch and JAX."""

import math
import sys
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from crossfft import _core

Array: TypeAlias = Any
Shape: TypeAlias = tuple[int, ...]
Runnable: TypeAlias = Callable[..., None]
Call: TypeAlias = Callable[[Array], Array]

HOST = -1
SAMPLE_TYPES = ("float32", "float64", "complex64", "complex128", "int16")  # those that a plan reads


class Layout(NamedTuple):
    dtype: str
    shape: Shape
    strides: Shape | None  # in elements; empty if packed, None if only a copy can be read
    device: int  # a GPU's number, or HOST


def _packed_strides(shape: Shape) -> Shape:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def _strides_in_elements(shape: Shape, strides: Sequence[int], size: int) -> Shape | None:
    used = [stride if extent > 1 else 0 for extent, stride in zip(shape, strides, strict=True)]
    if size == 0 or any(stride < 0 or stride % size for stride in used):
        return None
    packed = [s * size * (n > 1) for n, s in zip(shape, _packed_strides(shape), strict=True)]
    return () if used == packed else tuple(stride // size for stride in used)


class Library:
    """NumPy, from which the others differ."""

    name = "NumPy"
    is_mutable = True

    def __init__(self, xp: Any) -> None:
        self.xp = xp

    def adopt(self, x: Any) -> Array:
        """An array whose memory holds just the values that it stands for."""
        return np.asarray(x)

    def signature(self, x: Array) -> Hashable:
        """All that `layout` needs, in the form that is quickest to get."""
        return x.dtype, x.shape, x.strides, x.flags.aligned

    def layout(self, signature: Any) -> Layout:
        dtype, shape, strides, is_aligned = signature
        is_plain = is_aligned and dtype.isnative
        strides = _strides_in_elements(shape, strides, dtype.itemsize) if is_plain else None
        return Layout(dtype.name, shape, strides, HOST)

    def available(self, dtype: str) -> str:
        """That type, or what the library uses in its place."""
        return dtype

    def dtype(self, name: str) -> Any:
        return np.dtype(self.available(name))

    def is_writable(self, x: Array) -> bool:
        return bool(x.flags.writeable)

    def note_write(self, x: Array) -> None:
        """Tells the library that an array of the user's has been overwritten."""

    def export(self, x: Array) -> object:
        """What `_core` reads."""
        return x

    def run(self, plan: Runnable, x: Array, out: Array, y: Array = None) -> None:
        plan(x, out, None, y)

    def bind(self, plan: Runnable, shape: Shape, dtype: str, device: int) -> Call:
        """`run` to a new array, with its lookups done now: they outlast a small transform."""
        empty, element = np.empty, np.dtype(dtype)

        def call(x: Array) -> Array:
            out = empty(shape, element)
            plan(x, out, None, None)
            return out

        return call

    def empty(self, shape: Sequence[int], dtype: Any, like: Array) -> Array:
        """An array on the device of `like`."""
        return np.empty(shape, dtype)

    def zeros(self, shape: Sequence[int], dtype: Any, like: Array) -> Array:
        zeros = self.empty(shape, dtype, like)
        zeros[...] = 0
        return zeros

    def arange(self, count: int, dtype: str, like: Array) -> Array:
        return np.arange(count, dtype=dtype)

    def packed(self, x: Array, dtype: str) -> Array:
        """A copy in row-major order."""
        return x.astype(dtype, order="C")

    def from_host(self, values: Array, like: Array) -> Array:
        return values

    def to_host(self, x: Array) -> Array:
        return np.asarray(x)


class CuPy(Library):
    name = "CuPy"

    def adopt(self, x: Any) -> Array:
        return x

    def signature(self, x: Array) -> Hashable:
        return x.dtype, x.shape, x.strides, x.data.device_id

    def layout(self, signature: Any) -> Layout:
        dtype, shape, strides, device = signature
        strides = _strides_in_elements(shape, strides, dtype.itemsize)
        return Layout(dtype.name, shape, strides, device)

    def is_writable(self, x: Array) -> bool:
        return True

    def export(self, x: Array) -> object:
        return x.__dlpack__(stream=-1)  # no waiting: the work goes on CuPy's own stream

    def run(self, plan: Runnable, x: Array, out: Array, y: Array = None) -> None:
        stream = self.xp.cuda.get_current_stream(x.device.id).ptr
        plan(self.export(x), self.export(out), stream, None if y is None else self.export(y))

    def bind(self, plan: Runnable, shape: Shape, dtype: str, device: int) -> Call:
        empty, element, cuda = self.xp.ndarray, np.dtype(dtype), self.xp.cuda
        current_device, current_stream = cuda.runtime.getDevice, cuda.get_current_stream

        def call(x: Array) -> Array:
            out = (
                empty(shape, element)
                if current_device() == device
                else self.empty(shape, element, x)
            )
            stream = current_stream(device).ptr
            plan(x.__dlpack__(stream=-1), out.__dlpack__(stream=-1), stream, None)
            return out

        return call

    def empty(self, shape: Sequence[int], dtype: Any, like: Array) -> Array:
        with like.device:
            return self.xp.empty(shape, dtype)

    def arange(self, count: int, dtype: str, like: Array) -> Array:
        with like.device:
            return self.xp.arange(count, dtype=dtype)

    def packed(self, x: Array, dtype: str) -> Array:
        with x.device:
            return x.astype(dtype, order="C")

    def from_host(self, values: Array, like: Array) -> Array:
        with like.device:
            return self.xp.asarray(values)

    def to_host(self, x: Array) -> Array:
        return x.get()


class PyTorch(Library):
    name = "PyTorch"

    def __init__(self, xp: Any) -> None:
        super().__init__(xp)
        self._to_dlpack = xp.utils.dlpack.to_dlpack
        self._forward_mode = xp.autograd.forward_ad

    def adopt(self, x: Any) -> Array:
        forward = self._forward_mode
        is_dual = forward._current_level >= 0 and forward.unpack_dual(x).tangent is not None
        if x.requires_grad or is_dual:
            raise ValueError(
                "the tensor requires a gradient, which crossfft does not compute; "
                "pass tensor.detach(), or use torch.fft"
            )
        return x.resolve_conj().resolve_neg() if x.is_conj() or x.is_neg() else x

    def signature(self, x: Array) -> Hashable:
        return x.dtype, x.shape, x.stride(), x.device

    def layout(self, signature: Any) -> Layout:
        dtype, shape, strides, device = signature
        if device.type not in ("cpu", "cuda"):
            raise ValueError(f"the tensor is on {device}, but must be on the CPU or a CUDA GPU")
        return Layout(
            str(dtype).removeprefix("torch."),
            tuple(shape),
            _strides_in_elements(shape, strides, 1),
            HOST if device.type == "cpu" else device.index,
        )

    def dtype(self, name: str) -> Any:
        return getattr(self.xp, name)

    def is_writable(self, x: Array) -> bool:
        return not (x.is_conj() or x.is_neg())

    def note_write(self, x: Array) -> None:
        # Autograd may have saved the old values, and must not use the new ones for them.
        if not x.is_inference():
            self.xp.autograd.graph.increment_version(x)

    def export(self, x: Array) -> object:
        return self._to_dlpack(x)

    def _streams(self, device: int) -> Any:
        # torch.cuda.current_stream takes longer than a small transform; Triton asks this way too.
        return (lambda _: None) if device == HOST else self.xp._C._cuda_getCurrentRawStream

    def run(self, plan: Runnable, x: Array, out: Array, y: Array = None) -> None:
        export, device = self._to_dlpack, x.get_device()
        plan(
            export(x), export(out), self._streams(device)(device), None if y is None else export(y)
        )

    def bind(self, plan: Runnable, shape: Shape, dtype: str, device: int) -> Call:
        export, current_stream = self._to_dlpack, self._streams(device)
        place = self.xp.device("cpu") if device == HOST else self.xp.device("cuda", device)
        # It has no overloads to choose among, and so is quicker than `empty`.
        empty, element, strides = self.xp.empty_strided, self.dtype(dtype), _packed_strides(shape)

        def call(x: Array) -> Array:
            out = empty(shape, strides, dtype=element, device=place)
            plan(export(x), export(out), current_stream(device), None)
            return out

        return call

    def empty(self, shape: Sequence[int], dtype: Any, like: Array) -> Array:
        return like.new_empty(shape, dtype=dtype)

    def arange(self, count: int, dtype: str, like: Array) -> Array:
        return self.xp.arange(count, dtype=self.dtype(dtype), device=like.device)

    def packed(self, x: Array, dtype: str) -> Array:
        return x.to(self.dtype(dtype), copy=True, memory_format=self.xp.contiguous_format)

    def from_host(self, values: Array, like: Array) -> Array:
        native = np.array(values, values.dtype.newbyteorder("="), order="C")
        return self.xp.from_numpy(native).to(like.device)

    def to_host(self, x: Array) -> Array:
        return (x.float() if x.dtype == self.xp.bfloat16 else x).numpy(force=True)


class Jax(Library):
    """JAX shows no stream, so its arrays are waited for, and so is the result."""

    name = "JAX"
    is_mutable = False

    def __init__(self, jax: Any) -> None:
        super().__init__(jax.numpy)
        self._jax = jax

    def adopt(self, x: Any) -> Array:
        if isinstance(x, self._jax.core.Tracer):
            raise TypeError(
                "the code is being traced by jit, grad or vmap, which crossfft cannot follow; "
                "call it outside them, or use jax.numpy.fft"
            )
        if len(x.devices()) > 1:
            raise ValueError(f"the array lies on {len(x.devices())} devices, but must lie on one")
        return x

    def signature(self, x: Array) -> Hashable:
        is_exported = x.dtype.name in SAMPLE_TYPES
        strides = tuple(_core.strides_of(self.export(x))) if is_exported else ()
        # The last part is here because the types of results depend on it.
        return x.dtype, x.shape, strides, x.device, self.available("float64")

    def layout(self, signature: Any) -> Layout:
        dtype, shape, strides, device, _ = signature
        return Layout(
            dtype.name,
            shape,
            strides and _strides_in_elements(shape, strides, 1),
            HOST if device.platform == "cpu" else device.local_hardware_id,
        )

    def available(self, dtype: str) -> str:
        return str(self._jax.dtypes.canonicalize_dtype(dtype).name)

    def is_writable(self, x: Array) -> bool:
        return False

    def export(self, x: Array) -> object:
        return x.block_until_ready().__dlpack__()

    def run(self, plan: Runnable, x: Array, out: Array, y: Array = None) -> None:
        plan(self.export(x), self.export(out), None, None if y is None else self.export(y))

    def bind(self, plan: Runnable, shape: Shape, dtype: str, device: int) -> Call:
        def call(x: Array) -> Array:
            self.run(plan, x, out := self.empty(shape, dtype, x))
            return out

        return call

    def zeros(self, shape: Sequence[int], dtype: Any, like: Array) -> Array:
        return self.adopt(self.xp.zeros(shape, dtype, device=like.device))

    empty = zeros

    def arange(self, count: int, dtype: str, like: Array) -> Array:
        return self.xp.arange(count, dtype=self.dtype(dtype), device=like.device)

    def packed(self, x: Array, dtype: str) -> Array:
        return self.adopt(x.astype(self.dtype(dtype)).ravel().reshape(x.shape))

    def from_host(self, values: Array, like: Array) -> Array:
        return self._jax.device_put(values.astype(values.dtype.newbyteorder("=")), like.device)


NUMPY = Library(np)
_ARRAY_TYPES = (("torch", "Tensor", PyTorch), ("cupy", "ndarray", CuPy), ("jax", "Array", Jax))
_by_module: dict[str, Library] = {}
_by_type: dict[type, Library] = {np.ndarray: NUMPY}


def library_of(x: Any) -> Library:
    """NumPy takes whatever is not another library's. No library is imported to find out."""
    if (known := _by_type.get(type(x))) is not None:
        return known
    for name, array_type, make in _ARRAY_TYPES:
        module = sys.modules.get(name)
        if isinstance(x, getattr(module, array_type, ())):
            return _by_type.setdefault(type(x), _by_module.setdefault(name, make(module)))
    return NUMPY
