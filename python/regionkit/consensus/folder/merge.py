"""`merge_masks`."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from regionkit._base.alpha import ALPHA_RULES, AlphaRule
from regionkit._base.checks import one_of, real_number, whole_number
from regionkit._base.errors import InputError
from regionkit._run.patterns import Patterns
from regionkit._run.runner import Progress, run
from regionkit.consensus.folder.job import Job, Part
from regionkit.consensus.folder.layout import (
    FOLDER_RULES,
    FolderRule,
    Image,
    People,
    find_images,
    people_folders,
    refuse_loners,
)
from regionkit.consensus.folder.naming import common_segments
from regionkit.consensus.folder.output import drafting
from regionkit.consensus.folder.result import MergedMasks, summary
from regionkit.consensus.folder.styles import PALETTE_RULES, PaletteRule
from regionkit.consensus.masks.merging import METHODS, Method
from regionkit.consensus.masks.void import IgnoreIndex, Signs, checked_void, usual_void
from regionkit.io.files import PathLike


def merge_masks(
    people: People,
    out: PathLike,
    *,
    method: Method = "majority",
    disagreement: PathLike | None = None,
    min_people: int | None = None,
    folders: FolderRule = "auto",
    pattern: Patterns = None,
    ignore_index: IgnoreIndex = "auto",
    ignore_color: Sequence[int] | None = None,
    threshold: float | None = None,
    palette: PaletteRule = "auto",
    alpha: AlphaRule = "auto",
    ignore_geometry: bool = False,
    ignore_names: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
) -> MergedMasks:
    """Merge a folder of masks for each person into one folder, and score the people.

    Parameters
    ----------
    people
        A list of their folders, a dict from names to folders, or one folder that holds them. Not
        everyone need have every image.
    out
        The folder for the merged masks, which get the format of the inputs. Nothing in it is
        replaced but the unchanged files of an earlier run.
    method
        "majority" or "staple", as in `aggregate_masks`.
    disagreement
        A folder for maps of the share of people who disagree with each pixel, from 0 to 255.
    min_people
        Leave out images that fewer people labelled.
    folders
        "images" if each folder is one image, with a file for each person. By default they are
        "people", and names that suggest otherwise are refused.
    pattern
        How the files are named, such as "{name}_mask.png". Of several, each folder takes the first
        that fits.
    ignore_index
        The void label, or None. By default the values of all the files tell whether 255 is void.
    ignore_color
        The red, green and blue of void. The masks are then merged by their colours.
    threshold
        Make each mask binary: values above this are foreground. JPEG files need it.
    palette
        Whether "indices" or "colors" count, where the people's palettes differ.
    alpha
        "mask" takes a file's alpha as its mask, and "ignore" drops it. By default it is part of the
        colour, and what is clear is background.
    ignore_geometry
        Take volumes' voxels as stored where the headers cannot be matched.
    ignore_names
        Merge 3D Slicer's segments by their numbers, and not by their names.
    workers
        Threads to use. Default: the CPUs that this process may use.
    executor
        Runs the work in place of those threads.
    progress
        Called with the number of images done and their total.

    Returns
    -------
    MergedMasks
        Each person's scores, and how far the people agree on each image.

    Examples
    --------
    >>> import regionkit as rk
    >>> result = rk.merge_masks("masks", "merged")
    >>> result.people, len(result.images)
    (('ann', 'bo', 'cy'), 4)
    """
    ignore_index = checked_void(ignore_index)
    if threshold is not None and (ignore_color is not None or isinstance(ignore_index, int)):
        raise InputError("--threshold (threshold) makes masks binary, so they can have no void")
    if ignore_color is not None and len(ignore_color) != 3:
        raise InputError(f"ignore_color must be red, green and blue, not {ignore_color!r}")
    make_job = partial(
        Job,
        method=one_of(method, "method", METHODS),
        ignore_index=ignore_index,
        ignore_color=None
        if ignore_color is None
        else tuple(whole_number(band, "ignore_color", 0, 255) for band in ignore_color),
        threshold=None if threshold is None else real_number(threshold, "threshold", -math.inf),
        palette=one_of(palette, "palette", PALETTE_RULES),
        alpha=one_of(alpha, "alpha", ALPHA_RULES),
        ignore_geometry=ignore_geometry,
    )
    outputs = [Path(out)] if disagreement is None else [Path(out), Path(disagreement)]
    roots = people_folders(people, outputs)
    found = find_images(roots, pattern, one_of(folders, "folders", FOLDER_RULES))
    if min_people is None and folders != "images":
        refuse_loners(found, roots)
    fewest = 1 if min_people is None else whole_number(min_people, "min_people", 1)
    if not (images := [image for image in found if len(image.people) >= fewest]):
        raise InputError(
            f"no image was labelled by {fewest} people: lower --min-people (min_people)"
        )

    def merge_all(job: Job, some: Sequence[Image]) -> list[Part]:
        return list(
            run(job, some, len(some), workers=workers, executor=executor, progress=progress)
        )

    segments = {} if ignore_names or threshold is not None else common_segments(images)
    files = [image.file for image in images]
    inputs = {Path(path).resolve() for image in found for path in image.paths}
    with ExitStack() as stack:
        drafts = [stack.enter_context(drafting(folder, files, inputs)) for folder in outputs]
        job = make_job(drafts[0], None if disagreement is None else drafts[1], segments)
        parts = merge_all(job, images)
        void = (
            _settle_255(job, images, parts, merge_all)
            if job.ignore_index == "auto"
            else job.ignore_index
        )
    left_out = tuple(image.name for image in found if len(image.people) < fewest)
    everyone = tuple(sorted({person for image in found for person in image.people}))
    return summary(method, str(out), everyone, images, parts, void, left_out)


def _settle_255(
    job: Job,
    images: Sequence[Image],
    parts: list[Part],
    merge_all: Callable[[Job, Sequence[Image]], list[Part]],
) -> int | None:
    """Decide from all of each person's files, and redo the images that alone seemed otherwise."""
    signs: dict[str, int] = {}
    for image, part in zip(images, parts, strict=True):
        for person, sign in zip(image.people, part.signs, strict=True):
            signs[person] = signs.get(person, 0) | sign
    void = usual_void(signs)
    wrong = [
        at
        for at, part in enumerate(parts)
        if part.void != void and any(sign & Signs.WHITE for sign in part.signs)
    ]
    redone = merge_all(replace(job, ignore_index=void), [images[at] for at in wrong])
    for at, part in zip(wrong, redone, strict=True):
        parts[at] = part
    return void
