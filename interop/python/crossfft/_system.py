"""What concerns the whole process: the machine, its profile, and the cache of plans."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from crossfft import _core, _problems
from crossfft._options import count_of, options


@dataclass(frozen=True)
class Info:
    """What the library found on this machine. A reason is empty if there is nothing to explain."""

    version: str
    cpu_library: str
    cores: int
    gpu_library: str
    gpus: list[str]
    no_gpu_reason: str
    profile_path: str
    no_profile_reason: str


class CacheInfo(NamedTuple):
    """The plans that the one-call functions keep, the memory that they hold, and the limits."""

    plans: int
    bytes: int
    most_plans: int
    most_bytes: int


def info() -> Info:
    """Describes this machine. It loads NVIDIA's driver, so a child forked later has no GPU."""
    return Info(**_core.system_info())


def tune(
    progress: Callable[[float, str], object] | None = None,
    path: str | os.PathLike[str] | None = None,
) -> str:
    """Measures this idle machine, in about a minute, and returns where it stored the profile.

    That is `path`, or by default where plans look for it. `progress` is called with the part done,
    from 0 to 1, and with what is being measured.
    """
    # Running some Python now and then also lets Ctrl-C through.
    stored = _core.tune(progress or (lambda *_: None), os.fspath(path or ""))
    clear_cache()
    return stored


def cache_info() -> CacheInfo:
    """The size and the limits of the cache of plans."""
    return CacheInfo(*_core.cache_info())


def clear_cache() -> None:
    """Releases the cached plans. Later calls read CROSSFFT_POLICY and the profile afresh."""
    _problems.problem_of.cache_clear()
    _problems.plan_for.cache_clear()
    options.cache_clear()
    _core.clear_cache()


def set_cache_limit(plans: int | None = None, bytes: int | None = None) -> None:
    """Empties the cache, and bounds its plans or the CPU and GPU memory that they hold in all."""
    now = cache_info()
    _core.set_cache_limit(
        now.most_plans if plans is None else count_of(plans, "plans"),
        now.most_bytes if bytes is None else count_of(bytes, "bytes"),
    )


def name_library_folders() -> None:
    """NVIDIA's wheel comes before a toolkit, since other libraries may want that very cuFFT."""
    wheels = (f"nvidia/cu{_core.cuda_release}/lib", "nvidia/cufft/lib")
    folders = [os.path.join(entry, wheel) for entry in sys.path if entry for wheel in wheels]
    toolkits = filter(None, (os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"), sys.prefix))
    folders += [os.path.join(toolkit, lib) for toolkit in toolkits for lib in ("lib64", "lib")]
    for folder in filter(os.path.isdir, folders):
        _core.add_library_folder(os.fsencode(os.path.abspath(folder)))
