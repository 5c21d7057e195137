"""Sums up a report of `crossfft run`, and fails if it shows no transform."""

import json
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
runs = {side: report[side]["runs"] for side in ("fftw", "simd", "gpu")}
print(
    f"  the same with the drop-in, which saw {report['plans']} plans of "
    f"{len(report['transforms'])} problems, {runs['fftw']} runs on FFTW, "
    f"{runs['simd']} on the simd engine and {runs['gpu']} on the GPU"
)
sys.exit(0 if any(runs.values()) else 1)
