"""Selective search over a folder of photos, into memory, a file or a resumable store."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import compress
from typing import Any, TypeAlias

from regionkit._base.checks import listing, whole_number
from regionkit._base.errors import InputError
from regionkit._run.runner import Progress, run
from regionkit.io.files import FileError, PathLike, check_output
from regionkit.proposals.folder.changes import is_unchanged
from regionkit.proposals.folder.export import (
    NEVER_TURN_PHOTOS,
    Format,
    check_format,
    counted,
    write_outcomes,
)
from regionkit.proposals.folder.job import Outcome, SearchJob
from regionkit.proposals.folder.photos import Selection, find_photos
from regionkit.proposals.folder.result import ProposalRun, RunCounts
from regionkit.proposals.formats.files import means_store
from regionkit.proposals.formats.shards import Entry, pack
from regionkit.proposals.formats.store import MANIFEST, Store
from regionkit.proposals.formats.store_writer import (
    ShardWriter,
    claim_store,
    remove_photos,
    write_manifest,
)

# `run`, with the caller's workers, executor and progress.
Runner: TypeAlias = Callable[[Callable[[Any], Any], Iterable[Any], int], Iterator[Any]]


def propose_regions(
    images: PathLike,
    out: PathLike | None = None,
    *,
    format: Format | None = None,
    image_list: PathLike | None = None,
    ignore_exif: bool = False,
    update: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> ProposalRun:
    """Run selective search on one photo, or on all under a folder.

    Parameters
    ----------
    images
        A photo, or a folder of photos at any depth.
    out
        A .npz, .pkl, .mat, .json or .csv file; or a folder for a store, which a later run
        resumes; or None, to keep the boxes in memory.
    format
        "pcl" or "wetectron" for a .pkl as those read it, or "detreg" for a folder with a .npy
        file for each photo. The last two imply `ignore_exif`, as their loaders do.
    image_list
        A text file of names, or COCO annotations. It picks the photos, their order and their
        ids.
    ignore_exif
        Use the pixels as they are stored, and do not turn photos upright.
    update
        Drop a store's boxes for photos that have changed or gone. Otherwise such a run is
        refused.
    workers
        The number of threads. By default, the CPUs that this process may use.
    executor
        Runs the photos in place of those threads, such as on a Dask cluster.
    progress
        Is called with the number of photos done, and their total.
    **options
        Those of `selective_search`, and `page` and `channel_axis` of `read_photo`.

    Returns
    -------
    ProposalRun
        The counts and settings of the run, and the proposals unless they went to a file.

    Raises
    ------
    FailedPhotosError
        If any photo failed, once the others have been saved.

    Examples
    --------
    >>> import regionkit as rk
    >>> run = rk.propose_regions("photos", mode="single", max_boxes=5)
    >>> run.proposals["scene0"].boxes.shape
    (5, 4)
    """
    if isinstance(options.get("mode"), Iterator):  # every photo needs the strategies again
        options["mode"] = list(options["mode"])
    check_format(format, out)
    job = SearchJob(options, ignore_exif or format in NEVER_TURN_PHOTOS)
    counts = RunCounts(job.settings())
    photos = find_photos(os.path.abspath(images) if executor else images)
    chosen = Selection(photos, image_list)
    runner = partial(run, workers=workers, executor=executor, progress=progress)
    if out is not None and means_store(out) and not format:
        with claim_store(out, counts.settings) as store:
            # Check locally: to a worker that cannot see the photos, all would seem to have gone.
            locally = partial(run, workers=None if executor else workers, progress=progress)
            _drop_stale(store, photos, locally, update)
            _add_missing(Store(out), chosen, job, runner, counts)
            return counts.finish(out, Store(out))

    outcomes = runner(job, ((name, photos[name]) for name in chosen.names), len(chosen.names))
    if out is not None:
        return write_outcomes(out, format, chosen, outcomes, counts)
    return counts.finish(None, {p.name: p for p in counted(chosen, outcomes, counts) if p})


def export_proposals(
    store: PathLike,
    out: PathLike,
    *,
    format: Format | None = None,
    image_list: PathLike | None = None,
    max_boxes: int | None = None,
) -> ProposalRun:
    """Write a finished store as one file.

    Parameters
    ----------
    store
        The store's folder.
    out
        A .npz, .pkl, .mat, .json or .csv file.
    format, image_list
        As in `propose_regions`.
    max_boxes
        Keep only this many of each photo's best boxes.

    Returns
    -------
    ProposalRun
        The counts and settings of the run.

    Raises
    ------
    FailedPhotosError
        If the store records failed photos, once the others have been written.

    Examples
    --------
    >>> import regionkit as rk
    >>> run = rk.propose_regions("photos", "all_boxes", mode="single")
    >>> rk.export_proposals("all_boxes", "best.csv", max_boxes=1).num_boxes == run.num_images
    True
    """
    check_format(format, out)
    source = Store(store)
    if not source.is_complete:
        raise FileError(f"{store}: is unfinished: run the command that began it again")
    if format in NEVER_TURN_PHOTOS and not source.settings.get("ignore_exif"):
        raise InputError(
            f"{store}: has boxes for photos turned upright by their EXIF tags, but {format} never "
            "turns a photo. Make a new store with --ignore-exif (ignore_exif=True)"
        )
    if format != "detreg":
        check_output(out, source.folder / MANIFEST)
    first = slice(None if max_boxes is None else whole_number(max_boxes, "max_boxes", 1))
    chosen = Selection(dict.fromkeys(sorted([*source, *source.failures])), image_list)

    def outcome(name: str) -> Outcome:
        if name in source.failures:
            return source.failures[name]
        photo = source[name]
        return photo._replace(boxes=photo.boxes[first], scores=photo.scores[first])

    return write_outcomes(
        out, format, chosen, map(outcome, chosen.names), RunCounts(source.settings)
    )


def _drop_stale(store: Store, photos: Mapping[str, str], runner: Runner, update: bool) -> None:
    files = ((photos.get(name), entry) for name, entry in store.entries())
    verdicts = zip(store.entries(), runner(is_unchanged, files, len(store)), strict=True)
    stale = [name for (name, _), is_fresh in verdicts if not is_fresh]
    if stale and not update:
        raise FileError(
            f"{store.folder}: {len(stale):,} of its {len(store):,} photos have changed or gone: "
            f"{listing(stale)}. Use --update (update=True) to drop their old boxes, or a new store"
        )
    remove_photos(store, set(stale))


def _add_missing(
    store: Store, chosen: Selection, job: SearchJob, runner: Runner, counts: RunCounts
) -> None:
    photos = chosen.present
    # In name order, shards hold separate ranges of names, and a look-up reads only one.
    is_missing = bytes(name in chosen.names and name not in store for name in photos)
    missing = sum(is_missing)
    counts.reused = len(chosen.names) - missing
    items = ((name, photos[name]) for name in compress(photos, is_missing))
    outcomes = runner(job.with_signature, items, missing)
    untried = {n: why for n, why in store.failures.items() if n in photos and n not in chosen.names}
    write_manifest(store.folder, store.settings, failures=untried)
    shards = ShardWriter(store)
    try:
        for name, (outcome, signature) in zip(compress(photos, is_missing), outcomes, strict=True):
            if (photo := counts.add(name, outcome)) and photo.size:
                shards.add(name, Entry(*photo.size, *signature), pack(photo.boxes, photo.scores))
    finally:
        shards.flush()
    failures = untried | counts.failures
    write_manifest(store.folder, store.settings, len(store) + counts.done, failures)
