#!/usr/bin/env python3
"""Times CuPy (there and back) and PyTorch on the CPU (MKL) on the problems of bench-cufftw."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy
import torch

# A batch, then the lengths.
SHAPES = [
    (1, 1 << 23),
    (1, 256, 256, 256),
    (8, 1024, 1024),
    (2048, 8192),
    (16384, 1009),
    (1 << 17, 512),
]
ROUNDS = 3


def with_cupy(signal: Any, out: Any) -> Any:
    cupy.fft.fftn(cupy.asarray(signal), axes=range(1, signal.ndim)).get(out=out)
    return out


def with_torch(signal: Any, out: Any) -> Any:
    axes = list(range(1, signal.ndim))
    torch.fft.fftn(torch.from_numpy(signal), dim=axes, out=torch.from_numpy(out))
    return out


def median_seconds(peer: Callable[[Any, Any], Any], signal: Any) -> float:
    out = numpy.full_like(signal, numpy.nan)
    mean = peer(signal, out)[-1].flat[0] / signal[-1].size
    if not abs(mean - signal[-1].mean(dtype=numpy.complex128)) < 1e-4:
        raise RuntimeError(f"a wrong result from {peer.__name__}")
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        peer(signal, out)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def main() -> None:
    random = numpy.random.default_rng(1)
    print("| Batch and lengths | CuPy | PyTorch (MKL) |\n| --- | --- | --- |")
    for shape in SHAPES:
        parts = random.random((*shape, 2), dtype=numpy.float32)
        signal = parts.view(numpy.complex64).reshape(shape)
        cells = [f"{median_seconds(peer, signal) * 1e3:.1f} ms" for peer in (with_cupy, with_torch)]
        print(f"| {shape} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
