from collections.abc import Callable, Sequence
from enum import Enum
from typing import Any, ClassVar, TypeAlias

# A NumPy array or a DLPack capsule.
_Array: TypeAlias = object
_Dims: TypeAlias = Sequence[int]

version: str
cuda_release: str

Average = Enum("Average", "mean median max")
Detrend = Enum("Detrend", "constant none linear")
Direction = Enum("Direction", "natural forward inverse")
Edges = Enum("Edges", "zeros none reflect")
Kind = Enum("Kind", "none dct1 dct2 dct3 dct4 dst1 dst2 dst3 dst4")
Mode = Enum("Mode", "full same valid")
Norm = Enum("Norm", "backward ortho forward none")
Output = Enum("Output", "natural complex magnitude power")
Quantity = Enum("Quantity", "power csd coherence")
Relation = Enum("Relation", "csd coherence h1 h2")
Scaling = Enum("Scaling", "density spectrum")
WindowName = Enum("WindowName", "hann boxcar hamming blackman flattop")

class Policy:
    automatic: ClassVar[Callable[[], Policy]]
    cpu: ClassVar[Callable[[], Policy]]
    gpu: ClassVar[Callable[[], Policy]]
    by_size: ClassVar[Callable[[], Policy]]
    measure: ClassVar[Callable[[], Policy]]
    def for_worker(self, worker: int, /) -> Policy: ...

class Options:
    def __init__(
        self,
        policy: Policy,
        on_device: bool,
        threads: int,
        may_overwrite_input: bool,
        expected_runs: int,
        device_memory_limit: int,
    ) -> None: ...

class Weights:
    def __init__(self, values: _Array = ..., dtype: str = ..., /) -> None: ...

class Transform:
    def __init__(
        self,
        shape: _Dims,
        axes: _Dims,
        direction: Direction = ...,
        norm: Norm = ...,
        kind: Kind = ...,
        in_strides: _Dims = ...,
        out_strides: _Dims = ...,
        in_place: bool = ...,
        in_shape: _Dims = ...,
        in_weights: Weights = ...,
        out_weights: Weights = ...,
    ) -> None: ...

class Samples:
    def __init__(self, shape: _Dims, strides: _Dims, /) -> None: ...

class Convolution:
    def __init__(self, mode: Mode, correlate: bool, shape: _Dims, per_channel: bool, /) -> None: ...

class Window:
    def __init__(self, name: WindowName, /) -> None: ...
    @staticmethod
    def kaiser(beta: float, /) -> Window: ...
    @staticmethod
    def custom(doubles: _Array, /) -> Window: ...
    def values(self, length: int, /) -> list[float]: ...

class Segments:
    def __init__(
        self,
        sample_rate: float,
        length: int,
        hop: int,
        points: int,
        window: Window,
        detrend: Detrend,
        scaling: Scaling,
        average: Average,
        edges: Edges,
        output: Output,
        are_whole: bool,
    ) -> None: ...

class CachedTransform:
    def __init__(self, x: str, out: str, transform: Transform, options: Options, /) -> None: ...
    def run(self, x: _Array, out: _Array, stream: int | None, y: None) -> None: ...

class Plan:
    input_shape: list[int]
    output_shape: list[int]
    decision: dict[str, Any]
    def run(self, x: _Array, out: _Array, stream: int | None, y: _Array) -> None: ...
    def loses_samples(self) -> bool: ...

class Stream:
    decision: dict[str, Any]
    @staticmethod
    def welch(x: str, channels: int, cut: Segments, options: Options, /) -> Stream: ...
    @staticmethod
    def cross(x: str, cut: Segments, options: Options, /) -> Stream: ...
    @staticmethod
    def stft(x: str, out: str, channels: int, cut: Segments, options: Options, /) -> Stream: ...
    @staticmethod
    def inverse_stft(out: str, channels: int, cut: Segments, options: Options, /) -> Stream: ...
    @staticmethod
    def convolver(
        x: str, out: str, channels: int, taps: _Array, how: Convolution, options: Options, /
    ) -> Stream: ...
    def results_for(self, block: _Array, ends: bool, /) -> int: ...
    def feed(self, block: _Array, ends: bool, out: _Array, /) -> None: ...
    def prepare(self, largest_block: int, /) -> None: ...
    def spectrum(self) -> tuple[list[float], list[float]]: ...
    def relation(self, relation: Relation, /) -> tuple[list[float], list[complex]]: ...

# Plans from the cache.
def welch(what: Quantity, x: str, samples: Samples, cut: Segments, options: Options, /) -> Plan: ...
def stft(x: str, out: str, samples: Samples, cut: Segments, options: Options, /) -> Plan: ...
def inverse_stft(
    out: str, samples: Samples, cut: Segments, segments: int, first: int, options: Options, /
) -> Plan: ...
def hilbert(x: str, out: str, samples: Samples, options: Options, /) -> Plan: ...
def resample(x: str, samples: Samples, length: int, options: Options, /) -> Plan: ...
def convolve(
    x: str, out: str, samples: Samples, taps: _Array, how: Convolution, options: Options, /
) -> Plan: ...

# Plans to hold.
def transform_plan(x: str, out: str, transform: Transform, options: Options, /) -> Plan: ...
def filter_plan(
    x: str, transform: Transform, response: _Array, factor: str, options: Options, /
) -> Plan: ...
def convolver_plan(
    x: str, out: str, shape: _Dims, taps: _Array, how: Convolution, options: Options, /
) -> Plan: ...

# Arrays, and the process.
def bounds_of(array: _Array, /) -> tuple[int, int]: ...
def strides_of(capsule: _Array, /) -> list[int]: ...
def next_fast_length(least: int, /) -> int: ...
def add_library_folder(folder: bytes, /) -> None: ...
def gpu_count() -> int: ...
def system_info() -> dict[str, Any]: ...
def tune(progress: Callable[[float, str], object], path: str, /) -> str: ...
def cache_info() -> list[int]: ...
def clear_cache() -> None: ...
def set_cache_limit(plans: int, bytes: int, /) -> None: ...
