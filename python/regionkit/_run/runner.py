"""The one runner: a job over many items, in parallel, with results in input order."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeAlias, TypeVar

from regionkit._base.checks import whole_number

Item = TypeVar("Item")
Part = TypeVar("Part")
# Called with the number of items done and their total.
Progress: TypeAlias = Callable[[int, int], None]

# A chunk is long enough to hide the cost of sending it, and short enough to abandon.
CHUNK_SECONDS = 0.05
MAX_CHUNK = 64
CHUNKS_PER_WORKER = 3


def run(
    job: Callable[[Item], Part],
    items: Iterable[Item],
    total: int,
    *,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> Iterator[Part]:
    """Yield `job(item)` for each of the `total` items, in their order.

    Jobs run on `workers` threads, or on `executor`, which then needs `job`, the items and the
    parts to pickle; `workers` says how many it runs at once. A job's error ends the run.
    """
    workers = usable_cpus() if workers is None else whole_number(workers, "workers", 1, 100_000)
    # A pool kept between calls would hang in a forked child, so each run makes its own.
    pool = executor or ThreadPoolExecutor(workers)
    in_flight: deque[Future[tuple[list[Part], float]]] = deque()
    waiting = iter(items)
    chunk_size, done = 1, 0
    try:
        while True:
            while len(in_flight) < CHUNKS_PER_WORKER * workers:
                if not (chunk := list(islice(waiting, chunk_size))):
                    break
                in_flight.append(pool.submit(_run_chunk, job, chunk))
            if not in_flight:
                return
            parts, seconds = in_flight.popleft().result()
            yield from parts
            done += len(parts)
            if progress:
                progress(done, total)
            fitting = int(len(parts) * CHUNK_SECONDS / max(seconds, 1e-9))
            fair_share = (total - done) // (2 * CHUNKS_PER_WORKER * workers)
            chunk_size = max(1, min(fitting, fair_share, MAX_CHUNK))
    finally:
        for future in in_flight:
            future.cancel()
        if executor is None:
            pool.shutdown(wait=not in_flight)


def usable_cpus() -> int:
    """Count the CPUs that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _run_chunk(job: Callable[[Item], Part], chunk: list[Item]) -> tuple[list[Part], float]:
    start = time.perf_counter()
    return [job(item) for item in chunk], time.perf_counter() - start
