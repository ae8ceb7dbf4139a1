"""Selective search over a folder of photos, into memory, a file or a resumable store."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import compress
from typing import Any, TypeAlias

from regionkit._base.checks import listing, whole_number
from regionkit._run.runner import Progress, run
from regionkit.io.files import FileError, PathLike, check_output
from regionkit.proposals.folder.account import ProposalRun, Tally
from regionkit.proposals.folder.job import Outcome, Search
from regionkit.proposals.folder.photos import Selection, find_photos
from regionkit.proposals.folder.sources import Source, is_unchanged
from regionkit.proposals.formats.files import is_keyed_by_id, means_store, write_proposals
from regionkit.proposals.formats.record import PhotoProposals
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
    image_list: PathLike | None = None,
    ignore_exif: bool = False,
    update: bool = False,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> ProposalRun:
    """Run `selective_search(photo, **options)` on one photo, or on all under a folder.

    `out` is a .npz, .pkl, .mat, .json or .csv file; or a folder for a store, which a later run
    resumes; or None, to keep the boxes in memory. `image_list` is a text file of names, or COCO
    annotations: it picks the photos, their order and their ids. Photos are turned upright by their
    EXIF tag, unless `ignore_exif`. If photos have changed or gone since they entered a store, the
    run is refused, unless `update` lets it drop their old boxes.

    Photos that fail do not stop the rest: `FailedPhotosError` is raised at the end.
    """
    if isinstance(options.get("mode"), Iterator):  # every photo needs the strategies again
        options["mode"] = list(options["mode"])
    search = Search(options, ignore_exif)
    tally = Tally(search.settings())
    photos = find_photos(os.path.abspath(images) if executor else images)
    chosen = Selection(photos, image_list)
    runner = partial(run, workers=workers, executor=executor, progress=progress)
    if out is not None and means_store(out):
        with claim_store(out, tally.settings) as store:
            # Checked here: to a worker that cannot see the photos, all would seem to have gone.
            here = partial(run, workers=None if executor else workers, progress=progress)
            _drop_stale(store, photos, here, update)
            _fill(Store(out), photos, chosen, search, runner, tally)
            return tally.conclude(out, Store(out))

    outcomes = runner(search, ((name, photos[name]) for name in chosen), len(chosen))
    if out is not None:
        return _write_file(out, image_list, chosen, outcomes, tally)
    return tally.conclude(None, {p.name: p for p in _noted(chosen, outcomes, tally) if p})


def export_proposals(
    store: PathLike,
    out: PathLike,
    *,
    image_list: PathLike | None = None,
    max_boxes: int | None = None,
) -> ProposalRun:
    """Write a finished store, or each photo's first `max_boxes` boxes, as one file.

    `image_list`, and photos that failed, are treated as in `propose_regions`.
    """
    source = Store(store)
    if not source.is_complete:
        raise FileError(f"{store}: is unfinished: run the command that began it again")
    check_output(out, source.folder / MANIFEST)
    first = slice(None if max_boxes is None else whole_number(max_boxes, "max_boxes", 1))
    chosen = Selection(dict.fromkeys(sorted([*source, *source.failures])), image_list)

    def outcome(name: str) -> Outcome:
        if name in source.failures:
            return source.failures[name]
        photo = source[name]
        return photo._replace(boxes=photo.boxes[first], scores=photo.scores[first])

    return _write_file(out, image_list, chosen, map(outcome, chosen), Tally(source.settings))


def _noted(
    chosen: Selection, outcomes: Iterable[Outcome], tally: Tally
) -> Iterator[PhotoProposals | None]:
    for name, outcome in zip(chosen, outcomes, strict=True):
        photo = tally.note(name, outcome)
        yield photo._replace(id=chosen.id_of(name)) if photo else None
    if not tally.done:
        tally.conclude(None)  # raises, before an earlier file is replaced by an empty one


def _write_file(
    out: PathLike,
    image_list: PathLike | None,
    chosen: Selection,
    outcomes: Iterable[Outcome],
    tally: Tally,
) -> ProposalRun:
    check_output(out, image_list)
    if is_keyed_by_id(out):
        chosen.check_ids()
    write_proposals(out, _noted(chosen, outcomes, tally), chosen.category)
    return tally.conclude(out)


def _drop_stale(store: Store, photos: Mapping[str, str], runner: Runner, update: bool) -> None:
    sources = ((photos.get(name), Source(e.stamp, e.digest)) for name, e in store.entries())
    verdicts = zip(store.entries(), runner(is_unchanged, sources, len(store)), strict=True)
    stale = [name for (name, _), is_fresh in verdicts if not is_fresh]
    if stale and not update:
        raise FileError(
            f"{store.folder}: {len(stale):,} of its {len(store):,} photos have changed or gone: "
            f"{listing(stale)}. Use --update (update=True) to drop their old boxes, or a new store"
        )
    remove_photos(store, set(stale))


def _fill(
    store: Store,
    photos: Mapping[str, str],
    chosen: Selection,
    search: Search,
    runner: Runner,
    tally: Tally,
) -> None:
    # In name order, shards hold separate ranges of names, and a look-up reads only one.
    is_due = bytes(name in chosen and name not in store for name in photos)
    due = sum(is_due)
    tally.reused = len(chosen) - due
    items = ((name, photos[name]) for name in compress(photos, is_due))
    outcomes = runner(search.with_source, items, due)
    untried = {n: why for n, why in store.failures.items() if n in photos and n not in chosen}
    write_manifest(store.folder, store.settings, failures=untried)
    shards = ShardWriter(store)
    try:
        for name, (outcome, source) in zip(compress(photos, is_due), outcomes, strict=True):
            if (photo := tally.note(name, outcome)) and photo.size:
                shards.add(name, Entry(*photo.size, *source), pack(photo.boxes, photo.scores))
    finally:
        shards.flush()
    write_manifest(store.folder, store.settings, len(store) + tally.done, untried | tally.failures)
