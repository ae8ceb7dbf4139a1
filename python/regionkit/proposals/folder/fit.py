"""Fitting a ranking to a folder of annotated photos."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from regionkit._base.arrays import Array
from regionkit._base.boxes import as_boxes
from regionkit._base.checks import listing, real_number
from regionkit._base.errors import InputError
from regionkit._run.runner import Progress, run
from regionkit.io.files import (
    FileError,
    PathLike,
    blaming,
    check_kind,
    check_output,
    starts_like,
    writing,
)
from regionkit.io.images import read_photo
from regionkit.proposals.fit import Schedule, examples_of, mirrored, softened, trained
from regionkit.proposals.folder.fit_result import RankingFit
from regionkit.proposals.folder.photos import Selection, photo_paths, size_mismatch
from regionkit.proposals.formats.annotations import Annotation, read_truth
from regionkit.proposals.modes import resolve_mode
from regionkit.proposals.pixels import as_bytes, as_image
from regionkit.proposals.ranges import Range
from regionkit.proposals.ranking import FORMAT, Ranking, built_in
from regionkit.proposals.recall import BUDGETS, ImageBoxes, score_images
from regionkit.proposals.search import make_search, selective_search

MAX_PHOTOS = 1000  # more would take longer, and teach so small a network nothing
SCHEDULE = Schedule(steps=5000, rate=0.003, pull=0.5)


class Item(NamedTuple):
    """An annotated photo."""

    name: str
    path: str
    annotation: Annotation


def fit_ranking(
    photos: PathLike,
    truth: PathLike,
    out: PathLike,
    *,
    holdout: float = 0.25,
    image_list: PathLike | None = None,
    mode: str = "fast",
    working_size: int | None = None,
    value_range: Range | None = None,
    page: int | None = None,
    channel_axis: int | None = None,
    ignore_exif: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> RankingFit:
    """Fit the ranking of proposals to your own annotated photos, and write it to a file.

    Parameters
    ----------
    photos
        A folder of photos at any depth, or one photo. Those with annotations are used, up to
        1,000 evenly spaced ones.
    truth
        A folder of VOC XML or YOLO files, or COCO JSON.
    out
        The file to write, for `selective_search(..., ranking=out)`.
    holdout
        The share of the photos to leave out of the fit, and to report on.
    image_list
        A text file of names, or COCO annotations. Only these images are used.
    mode, working_size, value_range
        As in `selective_search`. Give those that you will search with.
    page, channel_axis, ignore_exif, workers, executor
        As in `propose_regions`.
    progress
        Is called with the number of photos done, and their total, in each pass over them.

    Returns
    -------
    RankingFit
        The scores before and after, on the photos that were left out.

    Examples
    --------
    >>> import regionkit as rk
    >>> fit = rk.fit_ranking("photos", "annotations.json", "shapes.json")
    >>> fit.num_fitted, len(fit.held_out)
    (3, 1)
    >>> run = rk.propose_regions("photos", ranking="shapes.json", max_boxes=5)
    """
    holdout = real_number(holdout, "holdout", 0, 0.9)
    check_output(out, truth, image_list)
    check_kind(out, "a ranking", starts_like(rb'\W*format\W+%b"' % FORMAT.encode()))
    annotations, is_in_shares = read_truth(truth)
    names = sorted(Selection(annotations, image_list).names)
    paths = photo_paths(os.path.abspath(photos) if executor else photos, names)
    if not paths:
        raise FileError(
            f"{photos}: has no photo of any annotated image, such as {listing(names, 3)}"
        )
    items = [Item(name, paths[name], annotations[name]) for name in names if name in paths]
    fitted, held_out = _split(items, holdout)

    reading = {"upright": not ignore_exif, "page": page, "channel_axis": channel_axis}
    job = FitJob(reading, value_range, mode, working_size, is_in_shares)

    def on_each(work: Callable[[Item], Any], chosen: Sequence[Item]) -> Iterator[Any]:
        return run(work, chosen, len(chosen), workers=workers, executor=executor, progress=progress)

    def score(ranking: Ranking) -> Any:
        images = on_each(partial(job.proposals, ranking), held_out)
        return score_images(images, BUDGETS, 0.5) if held_out else None

    before = score(ranking := built_in())
    examples: list[Array] = []
    # The second pass meets new candidates in the mirror, and learns from the first one's mistakes.
    for is_mirrored in False, True:
        examples += on_each(partial(job.examples, ranking, 2 * len(fitted), is_mirrored), fitted)
        if not any(rows[:, -2].any() for rows in examples):
            raise FileError(f"{truth}: no box that the search finds is close to any of its objects")
        ranking = trained(ranking, built_in(), examples, SCHEDULE)
    after = score(ranking := softened(ranking))
    with writing(out) as file:
        file.write(ranking.to_json())
    missing = [name for name in names if name not in paths]
    return RankingFit(
        os.fspath(out), len(fitted), [x.name for x in held_out], before, after, missing
    )


def _split(items: list[Item], holdout: float) -> tuple[list[Item], list[Item]]:
    """Hold out evenly spaced photos that have objects, but never the only one."""
    if len(items) > MAX_PHOTOS:
        items = [items[at * len(items) // MAX_PHOTOS] for at in range(MAX_PHOTOS)]
    if not (labelled := [item for item in items if item.annotation.labels]):
        raise InputError("truth has no objects in these photos")
    count = min(math.ceil(holdout * len(labelled)), len(labelled) - 1)
    held_out = [labelled[(2 * at + 1) * len(labelled) // (2 * count)] for at in range(count)]
    names = {item.name for item in held_out}
    return [item for item in items if item.name not in names], held_out


@dataclass(frozen=True)
class FitJob:
    """The picklable work on one annotated photo."""

    reading: dict[str, Any]
    value_range: Range | None
    mode: str
    working_size: int | None
    is_in_shares: bool

    def examples(self, ranking: Ranking, photos: int, is_mirrored: bool, item: Item) -> Array:
        """Return what there is to learn from it."""
        photo, objects = self._read(item)
        if is_mirrored:
            photo, objects = mirrored(photo, objects)
        search = make_search(photo, resolve_mode(self.mode), working_size=self.working_size)
        return examples_of(search, objects, ranking, photos)

    def proposals(self, ranking: Ranking, item: Item) -> ImageBoxes:
        """Return its proposals, beside its objects."""
        photo, objects = self._read(item)
        found = selective_search(
            photo, self.mode, working_size=self.working_size, ranking=ranking, channel_axis=-1
        )
        return ImageBoxes(
            item.name, as_boxes(found.boxes, "boxes"), objects, item.annotation.labels
        )

    def _read(self, item: Item) -> tuple[Array, Array]:
        with blaming(item.path):
            photo, _ = as_bytes(as_image(read_photo(item.path, **self.reading)), self.value_range)
            size = photo.shape[1], photo.shape[0]
            annotation = item.annotation.scaled(size) if self.is_in_shares else item.annotation
            if mismatch := size_mismatch(annotation.size, size):
                raise InputError(mismatch)
        return photo, annotation.boxes
