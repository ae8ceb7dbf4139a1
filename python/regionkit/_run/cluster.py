"""A Dask cluster as an executor for the runner."""

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager

from regionkit._base.lazy import needs_extra


@contextmanager
def dask_executor(address: str, timeout: float = 10) -> Iterator[tuple[Executor, int]]:
    """Connect to the scheduler at `address`; yield an executor and its number of threads."""
    with needs_extra("dask", "a run on a scheduler"):
        from distributed import Client

    try:
        client = Client(address, timeout=timeout, set_as_default=False)
    except OSError as error:
        raise ConnectionError(f"no Dask scheduler answered at {address}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=timeout)
        except TimeoutError as error:
            raise ConnectionError(f"the Dask scheduler at {address} has no workers") from error
        # A pure task is remembered by its arguments, so a changed file would give a stale result.
        yield client.get_executor(pure=False), sum(client.nthreads().values())
