"""How work is done, and what was decided."""

import operator
import os
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias, TypeVar

from crossfft import _core
from crossfft._libraries import HOST

Policy: TypeAlias = Literal["automatic", "cpu", "gpu", "by_size", "measure"]
Mode: TypeAlias = Literal["full", "same", "valid"]

_POLICIES = ("automatic", "cpu", "gpu", "by_size", "measure")
_E = TypeVar("_E", bound=Enum)


class Candidate(NamedTuple):
    """A route that was weighed, and the time of one run on it."""

    backend: str
    route: str
    threads: int
    chunk_bytes: int
    gpu_share: float
    seconds: float


@dataclass(frozen=True)
class Decision:
    """Where work runs ("cpu", "gpu" or "both"), how its data travels, and why."""

    backend: str
    route: str
    reason: str
    engine: str
    threads: int
    chunk_bytes: int
    gpu_share: float
    candidates: tuple[Candidate, ...]


def decision_of(fields: dict[str, Any]) -> Decision:
    fields["candidates"] = tuple(Candidate(*candidate) for candidate in fields["candidates"])
    return Decision(**fields)


def check_choice(argument: str, value: object, choices: tuple[object, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{argument} is {value!r}, but must be one of {list(choices)}")


def member(enum: type[_E], argument: str, name: str) -> _E:
    check_choice(argument, name, tuple(enum.__members__))
    return enum[name]


def count_of(value: Any, argument: str) -> int:
    try:
        count = operator.index(value)
    except TypeError:
        raise TypeError(f"{argument} is {value!r}, but must be an integer") from None
    if count < 0:
        raise ValueError(f"{argument} is {count}, but must not be negative")
    return count


def threads_of(workers: int | None) -> int:
    """As SciPy counts them, where -1 is one for each CPU. 0 lets the library choose."""
    if workers is None:
        return 0
    workers, cpus = operator.index(workers), os.cpu_count() or 1
    if workers == 0:
        raise ValueError("workers must not be zero; leave it out to let crossfft choose")
    if workers < -cpus:
        raise ValueError(f"workers value out of range: {workers} counts back past all {cpus} CPUs")
    return workers if workers > 0 else cpus + 1 + workers


@lru_cache(64)
def options(
    policy: str | None,
    device: int,
    threads: int = 0,
    may_overwrite_input: bool = False,
    expected_runs: int = 0,
    device_memory_limit: int = 0,
) -> _core.Options:
    name = "automatic" if policy is None else policy
    check_choice("policy", name, _POLICIES)
    chosen = getattr(_core.Policy, name)()
    return _core.Options(
        chosen.for_worker(device) if device > 0 else chosen,
        device != HOST,
        threads,
        may_overwrite_input,
        expected_runs,
        device_memory_limit,
    )
