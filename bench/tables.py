"""The command on a table of 5 million rows, against pandas.read_csv.

Usage: python3 bench/tables.py build/cli/crossfft
"""

import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

ROWS = 5_000_000
RUNS = 5


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main() -> None:
    rows = np.arange(ROWS)
    signal = np.sin(0.3 * rows) + np.random.default_rng(1).normal(scale=0.1, size=ROWS)
    stamps = np.datetime_as_string(np.datetime64("2024-01-01") + rows * np.timedelta64(1, "ms"))
    print(f"pandas {pd.__version__}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        command = [sys.argv[1], "spectrum", str(path), "--policy", "cpu"]
        spectrum = partial(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
        for name, times in {"numeric": rows / 1000, "ISO": stamps}.items():
            table = pd.DataFrame({"time (s)": times, "v": signal})
            table.to_csv(path, index=False, float_format="%.6f")
            pairs = [(seconds(spectrum), seconds(partial(pd.read_csv, path))) for _ in range(RUNS)]
            ours = statistics.median(pair[0] for pair in pairs)
            theirs = statistics.median(pair[1] for pair in pairs)
            print(f"{name} times: {ours:.2f} s against {theirs:.2f} s, {ours / theirs:.2f}x")


if __name__ == "__main__":
    main()
