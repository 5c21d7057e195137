"""The Python package against SciPy, PyTorch and CuPy. Each time includes allocating the result.

Usage: from_python.py [small] [no-gpu] [default] [cuda] [spectra]
"""

import math
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.fft

import crossfft

Call = Callable[[], object]
ROUNDS = 7
ROUND_SECONDS = 0.01


class Job(NamedTuple):
    name: str
    function: str
    x: Any
    lengths: tuple[int, ...]

    def call(self, module: Any, x: Any, **options: Any) -> Call:
        """As a user would write it: `fft` for one axis, and no lengths that are implied."""
        rank = len(self.lengths)
        lengths = self.lengths if self.function == "irfft" else None
        if rank == 1:
            return partial(getattr(module, self.function), x, lengths and lengths[0], **options)
        axes = tuple(range(-rank, 0))
        return partial(getattr(module, self.function + "n"), x, lengths, axes, **options)


def jobs() -> Iterator[Job]:
    """Those of bench-cpu."""
    source = (Path(__file__).parent / "support/grid.cpp").read_text()
    listed = source[source.index("cpu_jobs()") : source.index("Job job_named")]
    functions = {"c2c": "fft", "inverse": "ifft", "r2c": "rfft", "c2r": "irfft"}
    random = np.random.default_rng(1)
    for found in re.finditer(r'"(\w+) f(\d+) ([\dx]+)(?:, batch (\d+))?"', listed):
        kind, bits, extents, batch = found.groups()
        lengths = tuple(map(int, extents.split("x")))
        shape = (int(batch), *lengths) if batch else lengths
        x = random.random(shape, f"float{bits}")
        x = x if kind == "r2c" else scipy.fft.rfftn(x, lengths) if kind == "c2r" else x + 1j * x
        yield Job(found[0].strip('"'), functions[kind], x, lengths)


def times_of(*calls: Call, wait: Call = lambda: None) -> list[float]:
    """The median seconds of each. They take turns, so that a busy moment falls on all."""

    def timed(call: Call, count: int) -> float:
        wait()
        start = time.perf_counter()
        for _ in range(count):
            call()
        wait()
        return (time.perf_counter() - start) / count

    counts = []
    for call in calls:
        timed(call, 2)
        counts.append(math.ceil(ROUND_SECONDS / timed(call, 2)))
    rounds = [[timed(*each) for each in zip(calls, counts, strict=True)] for _ in range(ROUNDS)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def show(name: str, **seconds: float) -> None:
    times = "  ".join(f"{who} {value * 1e6:10.2f} us" for who, value in seconds.items())
    print(f"{name:30} {times}", flush=True)


def sum_up(title: str, gains: list[float]) -> None:
    mean = statistics.geometric_mean(gains)
    print(f"== {title}: {mean:.2f} times as fast, from {min(gains):.2f} to {max(gains):.2f}")


def small() -> None:
    x = np.ones(64, "c16")
    for name, signal in {"complex": x, "real": x.real.copy()}.items():
        ours, theirs = times_of(partial(crossfft.fft.fft, signal), partial(scipy.fft.fft, signal))
        show(f"fft of 64 {name} points", crossfft=ours, scipy=theirs)


def against_scipy(title: str) -> None:
    gains = []
    for job in jobs():
        workers = len(os.sched_getaffinity(0))
        calls = (job.call(crossfft.fft, job.x), job.call(scipy.fft, job.x, workers=workers))
        ours, theirs = times_of(*calls)
        show(job.name, crossfft=ours, scipy=theirs)
        gains.append(theirs / ours)
    sum_up(f"{title}, against SciPy with all workers", gains)


def no_gpu() -> None:
    if os.environ.get("CUDA_VISIBLE_DEVICES") == "":
        return against_scipy("no GPU")
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    subprocess.run([sys.executable, __file__, "no-gpu"], env=hidden, check=True)


def cuda() -> None:
    import cupy
    import torch

    gains: dict[str, list[float]] = {"PyTorch": [], "CuPy": []}
    for job in jobs():
        tensor, array = torch.tensor(job.x, device="cuda"), cupy.array(job.x)
        calls = [job.call(crossfft.fft, tensor), job.call(crossfft.fft, array)]
        calls += [job.call(torch.fft, tensor), job.call(cupy.fft, array)]
        of_tensor, of_array, by_torch, by_cupy = times_of(*calls, wait=torch.cuda.synchronize)
        show(job.name, tensor=of_tensor, array=of_array, torch=by_torch, cupy=by_cupy)
        for listed, ours in zip(gains.values(), (of_tensor, of_array), strict=True):
            listed.append(min(by_torch, by_cupy) / ours)
    for library, listed in gains.items():
        sum_up(f"{library}'s arrays, against the better of torch.fft and cupy.fft", listed)


def spectra() -> None:
    import cupy
    import cupyx.scipy.signal

    x = cupy.random.random(1 << 26, "float32")
    for name in ("welch", "spectrogram"):
        for length in (256, 1024, 4096):
            modules = (crossfft.signal, cupyx.scipy.signal)
            calls = (partial(getattr(module, name), x, nperseg=length) for module in modules)
            ours, theirs = times_of(*calls, wait=cupy.cuda.runtime.deviceSynchronize)
            show(f"{name}, segments of {length}", crossfft=ours, cupy=theirs)


PARTS: dict[str, Call] = {
    "small": small,
    "no-gpu": no_gpu,
    "default": partial(against_scipy, "the default policy"),
    "cuda": cuda,
    "spectra": spectra,
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
