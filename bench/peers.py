#!/usr/bin/env python3
"""Times CuPy, PyTorch and SciPy on the work of three benchmarks.

They are bench-cufftw ("fft"), bench-spectral ("spectral" and "signals") and bench-fused's images
("filter").
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import cupy
import cupyx.scipy.signal
import numpy
import scipy.fft
import scipy.signal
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
IMAGES = [(1, 4096, 4096), (9, 1080, 1920), (64, 512, 512), (64, 1080, 1920)]
ROUNDS = 3

SAMPLES = 1 << 26
SEGMENT = 4096
TONE_BIN = 512
MEAN_SQUARE = 0.5


def median_time(run: Callable[[], Any], probe: Any, expected: complex) -> str:
    """The result's element `probe` must be `expected`."""
    if not abs(complex(run()[probe]) / expected - 1) < 1e-3:
        raise RuntimeError("a peer gave a wrong result")
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        run()
        cupy.cuda.Device().synchronize()
        times.append(time.perf_counter() - start)
    return f"{statistics.median(times) * 1e3:.4g} ms"


def time_fft(shape: tuple[int, ...]) -> list[str]:
    parts = numpy.random.default_rng(1).random((*shape, 2), dtype=numpy.float32)
    signal = parts.view(numpy.complex64).reshape(shape)
    out = numpy.empty_like(signal)
    axes = list(range(1, signal.ndim))
    cells = []
    for run in (
        lambda: cupy.fft.fftn(cupy.asarray(signal), axes=axes).get(out=out),
        lambda: torch.fft.fftn(torch.from_numpy(signal), dim=axes, out=torch.from_numpy(out)),
    ):
        out.fill(numpy.nan)
        dc = (-1, *(0 for _ in axes))
        cells.append(median_time(run, dc, signal[-1].sum(dtype=numpy.complex128)))
    return cells


def time_filter(shape: tuple[int, int, int]) -> list[str]:
    """Into a new array, as CuPy gives it, and into one that is kept."""
    images = numpy.random.default_rng(1).random(shape, dtype=numpy.float32) + 1
    out = numpy.full_like(images, numpy.nan)
    delay = numpy.exp(-2j * numpy.pi * numpy.fft.rfftfreq(shape[2])).astype(numpy.complex64)
    response = cupy.asarray(numpy.tile(delay, (shape[1], 1)))

    def filtered() -> Any:
        bins = cupy.fft.rfft2(cupy.asarray(images))
        bins *= response
        return cupy.fft.irfft2(bins, shape[1:])

    runs: list[Callable[[], Any]] = [lambda: filtered().get(), lambda: filtered().get(out=out)]
    return [median_time(run, (-1, -1, 1), images[-1, -1, 0]) for run in runs]


def torch_powers(signal: Any, detrends: bool) -> Any:
    window = torch.hann_window(SEGMENT, device=signal.device)
    frames = signal.unfold(0, SEGMENT, SEGMENT // 2)
    if detrends:
        frames = frames - frames.mean(dim=1, keepdim=True)
    return torch.fft.rfft(frames * (window * 2**0.5 / window.sum())).abs().square_()


def torch_convolution(signal: Any, taps: Any) -> Any:
    block, hop = 8 * SEGMENT, 7 * SEGMENT
    blocks = torch.nn.functional.pad(signal, (SEGMENT, block)).unfold(0, block, hop)
    spectra = torch.fft.rfft(blocks) * torch.fft.rfft(taps, block)
    return torch.fft.irfft(spectra)[:, SEGMENT:].flatten()[: SAMPLES + SEGMENT]


def noisy_tone() -> Any:
    period = numpy.cos(2 * numpy.pi * numpy.arange(8) / 8).astype(numpy.float32)
    noise = numpy.random.default_rng(1).random(SAMPLES, dtype=numpy.float32) - numpy.float32(0.5)
    return numpy.tile(period, SAMPLES // 8) + noise / 2000


def torch_coherence(x: Any, y: Any) -> Any:
    window = torch.hann_window(SEGMENT, device=x.device)

    def bins(signal: Any) -> Any:
        frames = signal.unfold(0, SEGMENT, SEGMENT // 2)
        return torch.fft.rfft((frames - frames.mean(dim=1, keepdim=True)).mul_(window))

    a, b = bins(x), bins(y)
    sizes = torch.linalg.vector_norm(a, dim=0) * torch.linalg.vector_norm(b, dim=0)
    return (torch.linalg.vecdot(a, b, dim=0).abs() / sizes).square_()


def torch_envelope(x: Any) -> Any:
    return torch.hypot(x, torch.fft.irfft(torch.fft.rfft(x).mul_(-1j)))


def time_signals() -> None:
    """An envelope comes back into a new array, and into one that is kept."""
    x = noisy_tone()
    y = x[::-1].copy()
    out = numpy.full_like(x, numpy.nan)
    on_gpu = cupyx.scipy.signal

    def up(signal: Any) -> Any:
        return torch.from_numpy(signal).cuda()

    def cupy_envelope() -> Any:
        return cupy.abs(on_gpu.hilbert(cupy.asarray(x)))

    rows: dict[str, list[Callable[[], Any]]] = {
        "Coherence": [
            lambda: on_gpu.coherence(cupy.asarray(x), cupy.asarray(y), nperseg=SEGMENT)[1].get(),
            lambda: torch_coherence(up(x), up(y)).cpu(),
            lambda: scipy.signal.coherence(x, y, nperseg=SEGMENT)[1],
        ],
        "Envelope": [
            lambda: cupy_envelope().get(),
            lambda: torch_envelope(up(x)).cpu(),
            lambda: numpy.abs(scipy.signal.hilbert(x)),
        ],
        "Envelope, into a kept array": [
            lambda: cupy_envelope().astype(out.dtype, copy=False).get(out=out),
            lambda: torch.from_numpy(out).copy_(torch_envelope(up(x))),
            lambda: numpy.abs(scipy.signal.hilbert(x), out=out),
        ],
    }
    print("| Work | CuPy | PyTorch | SciPy, all workers |\n| --- | --- | --- | --- |")
    for name, runs in rows.items():
        with scipy.fft.set_workers(-1):
            cells = [median_time(run, TONE_BIN, 1) for run in runs]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def time_spectral() -> None:
    signal = noisy_tone()
    on_cpu = torch.from_numpy(signal)
    in_cupy, in_torch = cupy.asarray(signal), on_cpu.cuda()
    taps = on_cpu[: SEGMENT + 1]
    settings = {"nperseg": SEGMENT, "noverlap": SEGMENT // 2, "scaling": "spectrum"}
    on_gpu = cupyx.scipy.signal

    def spectrogram(x: Any) -> Any:
        return on_gpu.spectrogram(x, window="hann", detrend=False, **settings)[2].T

    # Each has CuPy's way, PyTorch's, and the element to check with its value.
    works: dict[str, tuple[Callable[[Any], Any], Callable[[Any], Any], Any, float]] = {
        "Welch": (
            lambda x: on_gpu.welch(x, **settings)[1],
            lambda x: torch_powers(x, True).mean(dim=0),
            TONE_BIN,
            MEAN_SQUARE,
        ),
        "Spectrogram": (spectrogram, lambda x: torch_powers(x, False), (-1, TONE_BIN), MEAN_SQUARE),
        "Convolution": (
            lambda x: on_gpu.fftconvolve(x, in_cupy[: SEGMENT + 1]),
            lambda x: torch_convolution(x, taps.to(x.device)),
            SAMPLES - 8,
            MEAN_SQUARE * (SEGMENT + 2),
        ),
    }

    def cells(with_cupy: Any, with_torch: Any, probe: Any, expected: float) -> list[str]:
        runs: list[Callable[[], Any]] = [
            lambda: with_cupy(cupy.asarray(signal)).get(),
            lambda: with_torch(on_cpu.cuda()).cpu(),
            lambda: with_torch(on_cpu),
            lambda: with_cupy(in_cupy),
            lambda: with_torch(in_torch),
        ]
        return [median_time(run, probe, expected) for run in runs]

    print("| Work | CuPy | PyTorch | PyTorch on the CPU | CuPy, resident | PyTorch, resident |")
    print("| --- " * 6 + "|")
    for name, work in works.items():
        print(f"| {name} | {' | '.join(cells(*work))} |", flush=True)


def main() -> None:
    parts = sys.argv[1:] or ["fft", "spectral", "signals", "filter"]
    if "fft" in parts:
        print("| Batch and lengths | CuPy | PyTorch on the CPU |\n| --- | --- | --- |")
        for shape in SHAPES:
            print(f"| {shape} | {' | '.join(time_fft(shape))} |", flush=True)
    if "spectral" in parts:
        time_spectral()
    if "signals" in parts:
        time_signals()
    if "filter" in parts:
        print("| Images | CuPy | CuPy, into a kept array |\n| --- | --- | --- |")
        for images in IMAGES:
            print(f"| {images} | {' | '.join(time_filter(images))} |", flush=True)


if __name__ == "__main__":
    main()
