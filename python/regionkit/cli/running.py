"""Where a command's folder run happens, and its progress bar."""

import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TypedDict

from cyclopts import Parameter

from regionkit._run.runner import Progress
from regionkit.io.images import lift_pillow_limit


class RunArguments(TypedDict):
    """The keywords that every folder function takes."""

    workers: int | None
    executor: Executor | None
    progress: Progress | None


@Parameter(name="*", group="Running")
@dataclass(frozen=True)
class Running:
    """The options of every command that works through a folder.

    Parameters
    ----------
    workers
        Threads to use. Default: the CPUs this process may use.
    scheduler
        Address of a Dask scheduler whose workers see the same files.
    """

    workers: int | None = None
    scheduler: str | None = None

    @contextmanager
    def start(self) -> Iterator[RunArguments]:
        """Yield the keywords for a folder function."""
        lift_pillow_limit()
        with ExitStack() as stack:
            executor, workers = None, self.workers
            if self.scheduler:
                from regionkit._run.cluster import dask_executor

                executor, threads = stack.enter_context(dask_executor(self.scheduler))
                workers = threads if workers is None else workers
            progress = stack.enter_context(_progress_bar()) if sys.stderr.isatty() else None
            yield {"workers": workers, "executor": executor, "progress": progress}


ON_THIS_MACHINE = Running()


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TextColumn("{task.fields[rate]:,.1f} images/s"),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("", total=None, rate=0)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, rate=bar.tasks[task].speed or 0
        )
