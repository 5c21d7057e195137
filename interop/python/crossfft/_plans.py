"""Plans that their user holds."""

from collections.abc import Sequence
from typing import Any, TypedDict, Unpack

import numpy as np

from crossfft import _core
from crossfft._arrays import (
    adopt,
    check_out,
    complex_of,
    compute,
    deliver,
    dtype_of,
    floating,
    floating_form,
    is_complex,
    layout_of,
    on_host,
    overlap,
    packed,
)
from crossfft._libraries import HOST, NUMPY, SAMPLE_TYPES, Array, Shape
from crossfft._options import (
    Decision,
    Mode,
    Policy,
    check_choice,
    count_of,
    decision_of,
    member,
    options,
    threads_of,
)
from crossfft._problems import KINDS, norm_of, resolve_axes
from crossfft._transforms import integers
from crossfft.fft import Integers, Norm


class Options(TypedDict, total=False):
    """How a plan computes. No option changes its result beyond rounding."""

    policy: Policy | None
    device: int | None  # the GPU on which the arrays will lie; by default they are in host memory
    workers: int | None  # the most CPU threads to use
    expected_runs: int  # a few may not repay starting CUDA; by default many
    device_memory_limit: int  # bytes; by default what is free


def sample_type_of(dtype: Any) -> str:
    """The name of a type of NumPy's, JAX's or PyTorch's."""
    name = str(dtype)
    name = name.removeprefix("torch.") if name.startswith("torch.") else np.dtype(dtype).name
    if name not in SAMPLE_TYPES:
        raise TypeError(f"dtype is {name}, but must be one of {list(SAMPLE_TYPES)}")
    return name


def converted(x: Array, dtype: str) -> Array:
    """Packed, and rounded if need be, but never cut to its real part or wrapped around."""
    given = dtype_of(x)
    if given != dtype:
        fits = given in ("bool", "int8", "uint8") if dtype == "int16" else True
        if not fits or (is_complex(given) and not is_complex(dtype)):
            raise TypeError(f"the array is {given}, which {dtype} cannot hold")
    return packed(x, dtype)


def taps_of(kernel: Any, samples: str) -> Array:
    """In the type of the results: the samples' precision, and complex if either is."""
    taps = on_host(kernel)
    dtype = floating_form(samples)
    return packed(taps, complex_of(dtype) if np.iscomplexobj(taps) else dtype)


def _shape_of(shape: Integers) -> Shape:
    return integers(shape, "shape") or ()


def _axes_of(axes: Integers) -> Shape:
    if (listed := integers(axes, "axes")) == ():
        raise ValueError("axes is empty, but a plan must transform at least 1; None means all")
    return listed or ()


def _weights_of(values: Any, shape: Sequence[int], argument: str) -> _core.Weights:
    if values is None:
        return _core.Weights()
    values = on_host(values)
    if values.shape != tuple(shape):
        raise ValueError(f"{argument} has shape {values.shape}, but must have {tuple(shape)}")
    dtype = floating(dtype_of(values), NUMPY)
    return _core.Weights(packed(values, dtype), dtype)


class _Held:
    """Any number of threads may call one plan."""

    _plan: _core.Plan
    input_dtype: str
    output_dtype: str

    def _read_options(self, given: Options) -> _core.Options:
        if unknown := given.keys() - Options.__annotations__.keys():
            raise TypeError(f"{type(self).__name__} takes no argument {min(unknown)!r}")
        device = given.get("device")
        if device is not None and (device := count_of(device, "device")) >= _core.gpu_count():
            raise ValueError(f"device is {device}, but {_core.gpu_count()} GPUs are usable")
        self._device = HOST if device is None else device
        threads = threads_of(given.get("workers"))
        runs = count_of(given.get("expected_runs", 0), "expected_runs")
        limit = count_of(given.get("device_memory_limit", 0), "device_memory_limit")
        return options(given.get("policy"), self._device, threads, False, runs, limit)

    def _hold(self, plan: _core.Plan) -> None:
        self._plan = plan
        self.input_shape: Shape = tuple(plan.input_shape)
        self.output_shape: Shape = tuple(plan.output_shape)

    @property
    def decision(self) -> Decision:
        """Where the plan runs and why, for arrays that lie where `device` says."""
        return decision_of(self._plan.decision)

    def __call__(self, x: Any, out: Array = None) -> Array:
        """The result for an array of `input_shape`, in `out` if that is given.

        An array that is not in row-major order, or not of `input_dtype`, is copied first.
        """
        library, x = adopt(x)
        layout = layout_of(x)
        if layout.shape != self.input_shape:
            raise ValueError(f"x has shape {layout.shape}, but the plan takes {self.input_shape}")
        if layout.device not in (HOST, gpu := max(self._device, 0)):
            raise ValueError(f"x is on GPU {layout.device}, but the plan is for GPU {gpu}")
        if library.available(self.output_dtype) != self.output_dtype:
            raise TypeError(
                f"the result is {self.output_dtype}, which {library.name} has turned off"
            )
        if (layout.dtype, layout.strides) != (self.input_dtype, ()):
            x = converted(x, self.input_dtype)
        if out is not None:
            check_out(out, self.output_shape, self.output_dtype, x)
        if out is None or layout_of(out).strides != () or overlap(x, out):
            return deliver(compute(self._plan, self.output_dtype, x), out)
        library.run(self._plan.run, x, out)
        library.note_write(out)
        return out

    def __repr__(self) -> str:
        sides = f"{self.input_dtype} {self.input_shape} to {self.output_dtype} {self.output_shape}"
        return f"<crossfft.{type(self).__name__}: {sides}, on {self.decision.backend}>"


class Plan(_Held):
    """A transform that is ready to run: `plan(x)`, or `plan(x, out)`.

    shape, dtype
        Those of the signal, which is the input of a forward transform and the output of an inverse.
        "rfft" also reads int16 samples, to complex64.
    kind
        "fft", "rfft", "dct1" to "dct4" or "dst1" to "dst4"; with an "i" in front, the inverse.
    axes, norm
        As in `scipy.fft.fftn`.
    in_weights, out_weights
        Factors for that side, such as a window. They have its shape less the batch axes.
    options
        `policy`, `device`, `workers`, `expected_runs` and `device_memory_limit`; see `Options`.
    """

    def __init__(
        self,
        shape: Integers,
        dtype: Any = "complex128",
        kind: str = "fft",
        axes: Integers = None,
        norm: Norm = None,
        *,
        in_weights: Any = None,
        out_weights: Any = None,
        **options: Unpack[Options],
    ) -> None:
        check_choice("kind", kind, tuple(KINDS))
        chosen, signal = KINDS[kind], sample_type_of(dtype)
        if is_complex(signal) and (chosen.halves or chosen.is_trigonometric):
            raise TypeError(f"dtype is {signal}, but the signal of {kind!r} is real")
        self.input_dtype, self.output_dtype = chosen.dtypes(floating_form(signal))
        if (kind, signal) == ("rfft", "int16"):
            self.input_dtype = signal
        shape, listed = _shape_of(shape), _axes_of(axes)
        self._inverse = (shape, signal, kind[1:] if chosen.is_inverse else "i" + kind, axes, norm)
        self._options = options
        self._has_weights = in_weights is not None or out_weights is not None

        sides = [_transformed_extents(shape, listed, halved) for halved in (False, chosen.halves)]
        in_extents, out_extents = sides[::-1] if chosen.is_inverse else sides
        transform = _core.Transform(
            *(shape, listed, chosen.direction, norm_of(norm), chosen.trigonometric),
            in_weights=_weights_of(in_weights, in_extents, "in_weights"),
            out_weights=_weights_of(out_weights, out_extents, "out_weights"),
        )
        dtypes = (self.input_dtype, self.output_dtype)
        self._hold(_core.transform_plan(*dtypes, transform, self._read_options(options)))

    def inverse(self) -> "Plan":
        """The plan that undoes this one, with the same options."""
        if self._has_weights:
            raise ValueError("the plan has weights, which its inverse would not undo")
        return Plan(*self._inverse, **self._options)


def _transformed_extents(shape: Shape, axes: Shape, is_halved: bool) -> Shape:
    """The shape of the signal or of its bins, less the batch axes."""
    axes = resolve_axes(axes, len(shape)) or tuple(range(len(shape)))
    halved = axes[-1:] if is_halved else ()
    return tuple(shape[a] // 2 + 1 if a in halved else shape[a] for a in sorted(axes))


class Filter(_Held):
    """Transforms, multiplies by a response and transforms back, in one plan: `filter(x)`.

    `response` has a factor for each bin of one transform along `axes`: the shape of `rfftn`'s
    result for a real `dtype`, or of `fftn`'s for a complex one, less the batch axes.
    """

    def __init__(
        self,
        shape: Integers,
        dtype: Any,
        response: Any,
        axes: Integers = None,
        **options: Unpack[Options],
    ) -> None:
        self.input_dtype = sample_type_of(dtype)
        self.output_dtype = floating_form(self.input_dtype)
        shape, axes, response = _shape_of(shape), _axes_of(axes), on_host(response)
        bins = _transformed_extents(shape, axes, not is_complex(self.input_dtype))
        if response.shape != bins:
            raise ValueError(f"response has shape {response.shape}, but the bins have {bins}")
        factor = floating(dtype_of(response), NUMPY)
        rest = (packed(response, factor), factor, self._read_options(options))
        self._hold(_core.filter_plan(self.input_dtype, _core.Transform(shape, axes), *rest))


class Convolver(_Held):
    """Convolves arrays of one shape with one kernel, whose spectrum it keeps: `convolver(x)`.

    The kernel's 1 to 3 axes are the last of `shape`, and those before them are a batch. `mode` is
    "full", "same" or "valid".
    """

    def __init__(
        self,
        shape: Integers,
        dtype: Any,
        kernel: Any,
        mode: Mode = "full",
        *,
        correlate: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self.input_dtype = sample_type_of(dtype)
        taps = taps_of(kernel, self.input_dtype)
        self.output_dtype = dtype_of(taps)
        settings = _core.Convolution(
            member(_core.Mode, "mode", mode), bool(correlate), taps.shape, False
        )
        rest = (_shape_of(shape), taps, settings, self._read_options(options))
        self._hold(_core.convolver_plan(self.input_dtype, self.output_dtype, *rest))
