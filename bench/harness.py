"""Times our call beside its rivals, once their results are shown to agree."""

import importlib
import os
import statistics
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

SHORTEST_SAMPLE = 0.01  # seconds; quicker calls are timed in a loop
MAX_SAMPLES = 15


@dataclass(frozen=True)
class Rival:
    name: str
    call: Callable[[], Any]
    agrees: Callable[[Any, Any], Any]  # given our result and this rival's
    items: int | None = None  # if it is so slow that it gets only the first few


@dataclass(frozen=True)
class Case:
    work: str  # the call and its input, such as "`e_measure`, 481x321"
    data: str  # the real set's name, or "generated"
    ours: Callable[[], Any]
    peers: Sequence[Rival] = ()
    reference: Rival | None = None
    items: int = 1  # times are shown per item: a pair, a photo, a box


@dataclass(frozen=True)
class Timing:
    ours: float
    peers: dict[str, float]
    reference: float | None


def real_data(relative: str) -> Path | None:
    """The folder under REGIONKIT_DATA, or None when input is to be generated."""
    root = os.environ.get("REGIONKIT_DATA")
    return Path(root, relative) if root else None


def installed(name: str) -> ModuleType | None:
    """A peer's module, or None."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return importlib.import_module(name)
    except ImportError:
        return None


def measure(case: Case, clock: Callable[[], float], budget: float) -> Timing:
    """Median seconds per item. Calls take turns, each for about `budget` seconds in all."""

    def sample(call: Callable[[], Any], loops: int = 1) -> tuple[float, Any]:
        start = clock()
        for _ in range(loops):
            result = call()
        return (clock() - start) / loops, result

    rivals = [*case.peers, *filter(None, [case.reference])]
    calls = [case.ours, *(rival.call for rival in rivals)]
    first, results = zip(*map(sample, calls), strict=True)
    for rival, result in zip(rivals, results[1:], strict=True):
        if not rival.agrees(results[0], result):
            raise SystemExit(f"{case.work}: our result differs from that of {rival.name}")

    # A first call pays for imports and compilation, so it counts only where it is very slow.
    samples = [[seconds] if seconds > 10 * budget else [] for seconds in first]
    for _ in range(MAX_SAMPLES):
        for call, taken in zip(calls, samples, strict=True):
            if not taken or sum(taken) < (budget if len(taken) >= 3 else 3 * budget):
                loops = int(SHORTEST_SAMPLE / max(taken[-1], 1e-7)) if taken else 1
                taken.append(sample(call, max(loops, 1))[0])
    items = [case.items, *(rival.items or case.items for rival in rivals)]
    ours, *others = (statistics.median(s) / n for s, n in zip(samples, items, strict=True))
    peers = {peer.name: seconds for peer, seconds in zip(case.peers, others, strict=False)}
    return Timing(ours, peers, others[-1] if case.reference else None)
