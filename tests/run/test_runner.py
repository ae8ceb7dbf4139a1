import itertools
import threading
import time

import pytest

from regionkit._run.runner import CHUNKS_PER_WORKER, MAX_CHUNK, run


def test_parts_come_in_input_order_whichever_finishes_first():
    second_done = threading.Event()

    def job(item):
        if item == 0:
            assert second_done.wait(30)
        second_done.set()
        return -item

    assert list(run(job, range(999), 999, workers=2)) == [-item for item in range(999)]


def test_work_in_flight_is_bounded():
    taken = itertools.count()
    items = (next(taken) for _ in range(100_000))
    assert list(itertools.islice(run(abs, items, 100_000, workers=2), 1000))[-1] == 999
    assert next(taken) <= 1000 + 2 * CHUNKS_PER_WORKER * MAX_CHUNK


def test_progress_rises_to_the_total():
    calls = []
    list(run(abs, range(500), 500, progress=lambda *call: calls.append(call)))
    assert calls == sorted(calls)
    assert calls[-1] == (500, 500)


def test_the_first_failure_in_input_order_ends_the_run():
    def job(item):
        time.sleep(0.02 * (item == 3))
        if item >= 3:
            raise ValueError(f"item {item}")

    with pytest.raises(ValueError, match=r"item 3$"):
        list(run(job, range(50), 50, workers=2))


@pytest.mark.parametrize("workers", [0, -1, 1.5, "2"])
def test_workers_is_checked(workers):
    with pytest.raises((ValueError, TypeError), match="workers"):
        list(run(abs, [1], 1, workers=workers))
