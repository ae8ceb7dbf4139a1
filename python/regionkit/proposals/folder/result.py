"""The account of a proposal run: its counts, and the photos that failed."""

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
    """What a run did. `proposals` maps names to boxes; it is None if they went to a file."""

    out: str | None
    num_images: int  # the photos that now have proposals, `num_reused` of them from earlier runs
    num_reused: int
    num_boxes: int  # made or exported by this run
    failures: dict[str, str]  # each failed photo's name, and the reason
    settings: dict[str, Any] = field(repr=False)
    proposals: Mapping[ImageKey, PhotoProposals] | None = field(repr=False)

    def tables(self) -> list[Table]:
        """Return the counts."""
        row = [self.num_images, self.num_reused, len(self.failures), self.num_boxes]
        title = f"Proposals in {self.out}" if self.out else "Proposals"
        return [Table(title, ["Photos", "Already done", "Failed", "Boxes added"], [row])]

    def to_dict(self) -> dict[str, Any]:
        """Return every field but the proposals themselves."""
        return {key: plain(value) for key, value in vars(self).items() if key != "proposals"}


class FailedPhotosError(FileError):
    """Some photos failed. The others were finished and saved, as `run` tells."""

    def __init__(self, run: ProposalRun) -> None:
        super().__init__(run)
        self.run = run

    def __str__(self) -> str:
        failures = self.run.failures
        total = len(failures) + self.run.num_images
        return f"{len(failures):,} of {total:,} photos failed: {listing(failures.values())}"


@dataclass
class Tally:
    """Counts outcomes as they arrive."""

    settings: dict[str, Any]
    done: int = 0
    reused: int = 0
    boxes: int = 0
    failures: dict[str, str] = field(default_factory=dict)

    def note(self, name: str, outcome: Outcome) -> PhotoProposals | None:
        """Count an outcome, and return its proposals if it has any."""
        if isinstance(outcome, str):
            self.failures[name] = outcome
            return None
        self.done += 1
        self.boxes += len(outcome.boxes)
        return outcome

    def conclude(
        self, out: PathLike | None, proposals: Mapping[ImageKey, PhotoProposals] | None = None
    ) -> ProposalRun:
        """Return the account of the run, or raise it if any photo failed."""
        counts = self.done + self.reused, self.reused, self.boxes
        result = ProposalRun(plain(out), *counts, self.failures, self.settings, proposals)
        if self.failures:
            raise FailedPhotosError(result)
        return result
