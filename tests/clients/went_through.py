"""Sums up a report of `crossfft run`, and fails if it shows no transform."""

import json
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
on_fftw, on_gpu = report["fftw"]["runs"], report["gpu"]["runs"]
print(
    f"  the same with the drop-in, which saw {report['plans']} plans of "
    f"{len(report['transforms'])} problems, {on_fftw} runs on FFTW and {on_gpu} on the GPU"
)
sys.exit(0 if on_fftw + on_gpu > 0 else 1)
