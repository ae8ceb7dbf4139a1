"""Writing a run's proposals in the form that another tool loads."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from regionkit._base.checks import one_of
from regionkit._base.errors import InputError
from regionkit.io.files import PathLike, check_output
from regionkit.proposals.folder.job import Outcome
from regionkit.proposals.folder.photos import Selection
from regionkit.proposals.folder.result import ProposalRun, RunCounts
from regionkit.proposals.formats import detreg
from regionkit.proposals.formats.files import is_keyed_by_id, means_store, write_proposals
from regionkit.proposals.formats.record import PhotoProposals

# The tools whose form an extension alone does not choose.
Format: TypeAlias = Literal["pcl", "wetectron", "detreg"]
NEVER_TURN_PHOTOS = ("wetectron", "detreg")  # they read with Pillow, which ignores EXIF


def check_format(format: Format | None, out: PathLike | None) -> None:
    """Refuse a format that does not go with the output."""
    if one_of(format, "format", (None, *get_args(Format))) == "detreg":
        if out is None or not means_store(out):
            raise InputError("format 'detreg' is a folder: give an out that ends in /")
    elif format and Path(out or "").suffix.lower() != ".pkl":
        raise InputError(f"format {format!r} is a pickle: give an out that ends in .pkl")


def write_outcomes(
    out: PathLike,
    format: Format | None,
    chosen: Selection,
    outcomes: Iterable[Outcome],
    counts: RunCounts,
) -> ProposalRun:
    """Check the output and the photos' ids, and only then draw on the outcomes."""
    photos = counted(chosen, outcomes, counts)
    if format == "detreg":
        detreg.check_names(chosen.names)
        detreg.write(out, filter(None, photos))
        return counts.finish(out)
    check_output(out, chosen.image_list)
    if format:
        chosen.number_ids()
    if is_keyed_by_id(out):
        chosen.check_ids()
    write_proposals(out, photos, chosen.category, is_inclusive=format is not None)
    return counts.finish(out)


def counted(
    chosen: Selection, outcomes: Iterable[Outcome], counts: RunCounts
) -> Iterator[PhotoProposals | None]:
    """Count each outcome, and yield its proposals under their id, or None for a failure."""
    for name, outcome in zip(chosen.names, outcomes, strict=True):
        photo = counts.add(name, outcome)
        yield photo._replace(id=chosen.id_of(name)) if photo else None
    if not counts.done:
        counts.finish(None)  # all failed: raise before an earlier file is replaced by an empty one
