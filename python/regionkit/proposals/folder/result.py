"""The result of a proposal run: its counts, and the photos that failed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from regionkit._base.checks import listing
from regionkit._base.results import Result, plain
from regionkit._base.tables import Table
from regionkit.io.files import FileError, PathLike
from regionkit.io.names import ImageKey
from regionkit.proposals.folder.job import Outcome
from regionkit.proposals.formats.record import PhotoProposals


@dataclass(frozen=True, repr=False, eq=False)
class ProposalRun(Result):
    """What `propose_regions` or `export_proposals` did.

    Attributes
    ----------
    out
        The file or store that was written, or None.
    num_images
        The photos that now have proposals.
    num_reused
        How many of those were in the store from earlier runs.
    num_boxes
        The boxes that this run made or exported.
    failures
        Maps each failed photo's name to the reason.
    settings
        Every setting that affects the boxes.
    proposals
        Maps names to `PhotoProposals`, or is None if they went to a file. `to_dict` leaves it
        out.

    Examples
    --------
    >>> import regionkit as rk
    >>> run = rk.propose_regions("photos", "five.npz", mode="single", max_boxes=5)
    >>> run.out, run.failures, run.settings["max_boxes"]
    ('five.npz', {}, 5)
    """

    out: str | None
    num_images: int
    num_reused: int
    num_boxes: int
    failures: dict[str, str]
    settings: dict[str, Any] = field(repr=False)
    proposals: Mapping[ImageKey, PhotoProposals] | None = field(repr=False, compare=False)

    def tables(self) -> list[Table]:
        """Return the counts for display.

        Returns
        -------
        list of Table
            One table of one row.
        """
        row = [self.num_images, self.num_reused, len(self.failures), self.num_boxes]
        title = f"Proposals in {self.out}" if self.out else "Proposals"
        return [Table(title, ["Photos", "Already done", "Failed", "Boxes added"], [row])]


class FailedPhotosError(FileError):
    """Some photos failed. The others were finished and saved.

    Attributes
    ----------
    run
        The `ProposalRun`, whose `failures` gives each reason.

    Examples
    --------
    >>> from pathlib import Path
    >>> import regionkit as rk
    >>> Path("empty.jpg").touch()
    >>> try:
    ...     rk.propose_regions("empty.jpg")
    ... except rk.FailedPhotosError as error:
    ...     list(error.run.failures)
    ['empty']
    """

    def __init__(self, run: ProposalRun) -> None:
        super().__init__(run)
        self.run = run

    def __str__(self) -> str:
        failures = self.run.failures
        total = len(failures) + self.run.num_images
        return f"{len(failures):,} of {total:,} photos failed: {listing(failures.values())}"


@dataclass
class RunCounts:
    """Counts outcomes as they arrive."""

    settings: dict[str, Any]
    done: int = 0
    reused: int = 0
    boxes: int = 0
    failures: dict[str, str] = field(default_factory=dict)

    def add(self, name: str, outcome: Outcome) -> PhotoProposals | None:
        """Count an outcome, and return its proposals if it has any."""
        if isinstance(outcome, str):
            self.failures[name] = outcome
            return None
        self.done += 1
        self.boxes += len(outcome.boxes)
        return outcome

    def finish(
        self, out: PathLike | None, proposals: Mapping[ImageKey, PhotoProposals] | None = None
    ) -> ProposalRun:
        """Return the run's result, or raise `FailedPhotosError` with it if any photo failed."""
        counts = self.done + self.reused, self.reused, self.boxes
        result = ProposalRun(plain(out), *counts, self.failures, self.settings, proposals)
        if self.failures:
            raise FailedPhotosError(result)
        return result
