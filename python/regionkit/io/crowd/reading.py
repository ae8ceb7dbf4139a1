"""`read_crowd`: picks each file's reader, and puts their work together."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.crowd.coco import parse_coco
from regionkit.io.crowd.crowd import Crowd, combined
from regionkit.io.crowd.cvat import read_cvat
from regionkit.io.crowd.image_sizes import settle_sizes
from regionkit.io.crowd.label_studio import parse_label_studio
from regionkit.io.crowd.lookalikes import Lookalikes, settle_lookalikes
from regionkit.io.crowd.tables import read_box_table, read_viewings
from regionkit.io.documents import read_json
from regionkit.io.files import PathLike, blaming, by_suffix
from regionkit.io.headers import check_roles


def read_crowd(
    *paths: PathLike,
    seen: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    lookalikes: Lookalikes | None = None,
    rescale: bool = False,
) -> Crowd:
    """Read CSV, TSV, Parquet, COCO, Label Studio, CVAT or Zooniverse files.

    Parameters
    ----------
    paths
        A CVAT file is one person's work, and so is each of several files that name nobody.
    seen
        A table of images and annotators, with the viewings that left no box.
    columns
        Maps roles, such as "image" or "x1", to the names of columns, or to "" for none.
    lookalikes
        Whether to "merge" or "keep" ids that differ only in case, an extension or the like.
        By default they are an error.
    rescale
        Scale boxes that were drawn at several sizes of one image to the largest, and do not refuse.

    Returns
    -------
    Crowd
        All the files' boxes, ready for its `aggregate`.

    Examples
    --------
    >>> from regionkit.io.crowd import read_crowd
    >>> len(read_crowd("crowd.csv").aggregate())
    24
    """
    if not paths:
        raise InputError("read_crowd needs a file")
    check_roles(columns := columns or {})
    readers = [by_suffix(path, READERS, default=read_box_table) for path in paths]
    crowds = []
    for path, read, author in zip(paths, readers, _authors(paths), strict=True):
        with blaming(path):
            crowd = read(Path(path), columns)
        is_one_person = len(paths) > 1 or read is read_cvat
        if is_one_person and (crowd.anonymous or columns.get("annotator") == ""):
            crowd = crowd.signed(author)
        crowds.append(crowd)
    files = [*paths, seen] if seen else [*paths]
    if seen:
        with blaming(seen):
            crowds.append(read_viewings(Path(seen), columns))

    were_typed = len(files) > 1 or readers == [read_box_table]
    with blaming(listing(files)):
        crowds = settle_lookalikes(crowds, lookalikes, were_typed)
    exports = {paths[at]: crowds[at] for at, read in enumerate(readers) if read is _read_json}
    if len(exports) > 1:
        _check_viewings_are_new(exports)
    crowd = combined(crowds[: len(paths)])
    if seen:
        with blaming(seen):
            _check_viewings_fit(crowd, crowds[-1])
        crowd = combined([crowd, crowds[-1]])
    with blaming(listing(paths)):
        _check_any_box(crowd)
        return settle_sizes(crowd, rescale)


def _read_json(path: Path, columns: Mapping[str, str]) -> Crowd:
    content = read_json(path)
    if isinstance(content, dict) and "data" not in content:
        return parse_coco(content, columns)
    return parse_label_studio(content if isinstance(content, list) else [content], columns)


READERS: dict[str, Callable[[Path, Mapping[str, str]], Crowd]] = {
    ".json": _read_json,
    ".xml": read_cvat,
    ".zip": read_cvat,
}


def _authors(paths: tuple[PathLike, ...]) -> list[str]:
    """Name each file's author by its stem or, as CVAT calls them all the same, by its path."""
    stems = [Path(path).stem for path in paths]
    if len(set(stems)) == len(stems):
        return stems
    whole = [os.path.abspath(path) for path in paths]
    shared = os.path.commonpath([os.path.dirname(path) for path in whole])
    return [os.path.relpath(path, shared) for path in whole]


def _check_viewings_are_new(exports: Mapping[PathLike, Crowd]) -> None:
    """People who each run their own Label Studio are all user 1, and would share one vote."""
    exported: dict[tuple[str, str], PathLike] = {}
    for path, crowd in exports.items():
        viewings = zip(crowd.seen_images.values(), crowd.seen_annotators.values(), strict=True)
        with blaming(path):
            for image, person in viewings:
                if (other := exported.setdefault((image, person), path)) != path:
                    raise InputError(
                        f"has annotator {person}'s work on {image}, and so has {other}. If each "
                        "file is another person's, say so with --columns annotator="
                    )


def _check_viewings_fit(crowd: Crowd, viewings: Crowd) -> None:
    images, people = viewings.seen_images.names, viewings.seen_annotators.names
    if crowd.anonymous and len(crowd.boxes):
        raise InputError("says who saw each image, but the boxes do not say who drew them")
    if len(images) and len(crowd.boxes) and set(images).isdisjoint(crowd.images.names):
        raise InputError(
            f"names images such as {listing(images, 2)}, "
            f"but the boxes are on others, such as {listing(crowd.images.names, 2)}"
        )
    drew = crowd.annotators.names
    if 1 < len(drew) <= len(people) and set(people).isdisjoint(drew):
        raise InputError(
            f"names annotators such as {listing(people, 2)}, "
            f"but the boxes are by others, such as {listing(drew, 2)}"
        )


def _check_any_box(crowd: Crowd) -> None:
    x1, y1, x2, y2 = crowd.boxes.T
    if not ((x1 != x2) & (y1 != y2)).any():
        others = f", only {len(x1):,} other shapes or boxes without area" if len(x1) else ""
        raise InputError(f"holds no box{others}")
