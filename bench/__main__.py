"""`python -m bench [NAME ...]`: prints the tables of docs/benchmarks.md.

Each function `bench_*` in this package yields `Case`s to time, or finished `Table`s of figures.
"""

import argparse
import importlib
import os
import pkgutil
import platform
import re
import time
from collections.abc import Callable, Iterable, Iterator
from importlib import metadata
from pathlib import Path

# Before NumPy or any peer is loaded: one core against one core.
for library in "OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON":
    os.environ[f"{library}_NUM_THREADS"] = "1"
os.environ["OPENCV_FOR_THREADS_NUM"] = "1"

from bench.harness import Case, Timing, measure  # noqa: E402
from regionkit._base.tables import Table  # noqa: E402
from regionkit._core import simd  # noqa: E402

COLUMNS = ["Work", "Input", "regionkit", "Fastest peer", "Ratio", "Other peers", "Reference ratio"]


def benchmarks() -> Iterator[tuple[str, Callable[[], Iterable[Case | Table]]]]:
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if not module.name.startswith("_"):
            for name, function in vars(importlib.import_module(f"bench.{module.name}")).items():
                if name.startswith("bench_"):
                    yield f"{module.name}.{name.removeprefix('bench_')}", function


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def timing_row(case: Case, timing: Timing) -> list[str]:
    def ratio(seconds: float) -> str:
        return f"{seconds / timing.ours:,.{1 if seconds < 20 * timing.ours else 0}f}x"

    peers = sorted(timing.peers.items(), key=lambda peer: peer[1])
    return [
        case.work,
        case.data,
        duration(timing.ours),
        f"{peers[0][0]}, {duration(peers[0][1])}" if peers else "",
        f"**{ratio(peers[0][1])}**" if peers else "",
        ", ".join(f"{name} {ratio(seconds)}" for name, seconds in peers[1:]),
        ratio(timing.reference) if timing.reference else "",
    ]


def print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(columns: Iterable[str]) -> None:
    print_row(columns)
    print_row("---" for _ in columns)


def describe_machine() -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text().splitlines()
    cpu = next(
        (s.split(": ")[1] for s in cpuinfo if s.startswith("model name")), platform.machine()
    )
    peers = (line for line in metadata.requires("regionkit") or () if "peers" in line)
    wanted = {"numpy", "pillow", "torch", *(re.split(r"[^\w-]", line)[0].lower() for line in peers)}
    found = {f"{d.name} {d.version}" for d in metadata.distributions() if d.name.lower() in wanted}
    return (
        f"{cpu} ({simd.active_target().name}), {platform.system()}, "
        f"Python {platform.python_version()}; {', '.join(sorted(found, key=str.lower))}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench")
    parser.add_argument("names", nargs="*", help="run only benchmarks whose name contains one")
    parser.add_argument("--seconds", type=float, default=0.5, help="time to spend on each call")
    parser.add_argument("--cpu-time", action="store_true", help="for tuning on a busy machine")
    options = parser.parse_args()
    clock = time.process_time if options.cpu_time else time.perf_counter

    print(describe_machine(), end="\n\n")
    print_header(COLUMNS)
    cpus, tables = os.sched_getaffinity(0), []
    for name, benchmark in benchmarks():
        if options.names and not any(part in name for part in options.names):
            continue
        for entry in benchmark():
            if isinstance(entry, Table):
                tables.append(entry)
                continue
            os.sched_setaffinity(0, cpus if options.cpu_time else {max(cpus)})
            print_row(timing_row(entry, measure(entry, clock, options.seconds)))
            os.sched_setaffinity(0, cpus)
    for table in tables:
        print(f"\n### {table.title}\n")
        print_header(table.columns)
        for row in table.rows:
            print_row(map(table.cell_text, row))
        print(f"\n{table.note}".rstrip())


if __name__ == "__main__":
    main()
