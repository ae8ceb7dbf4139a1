"""`read_crowd`: picks each file's reader, and puts their work together."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.crowd import checks
from regionkit.io.crowd.coco import parse_coco, parse_coco_results, read_coco_ids
from regionkit.io.crowd.crowd import Crowd, combined
from regionkit.io.crowd.cvat import read_cvat
from regionkit.io.crowd.image_sizes import settle_sizes, settle_units
from regionkit.io.crowd.joining import in_full_names, with_coco_ids
from regionkit.io.crowd.label_folders import (
    FolderFormat,
    check_one_person,
    read_label_folder,
    with_class_numbers,
)
from regionkit.io.crowd.label_studio import parse_label_studio
from regionkit.io.crowd.lookalikes import Lookalikes, settle_lookalikes
from regionkit.io.crowd.photos import Photos
from regionkit.io.crowd.scores import settle_scores
from regionkit.io.crowd.tables import read_box_table, read_viewings
from regionkit.io.documents import read_json
from regionkit.io.files import PathLike, blaming, by_suffix
from regionkit.io.headers import check_roles
from regionkit.io.yolo import read_classes


def read_crowd(
    *paths: PathLike,
    seen: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    lookalikes: Lookalikes | None = None,
    rescale: bool = False,
    photos: PathLike | None = None,
    ignore_exif: bool = False,
    classes: PathLike | None = None,
    folder_format: FolderFormat | None = None,
    coco_ids: PathLike | None = None,
) -> Crowd:
    """Read tables, labelling tools' exports, detectors' results, or folders of label files.

    Parameters
    ----------
    paths
        CSV, TSV, Parquet, COCO, Label Studio, CVAT or Zooniverse files, or folders of YOLO, VOC or
        LabelMe files. A folder, or a file that names nobody, is one person's work; but in a
        lone table without annotators each box is a vote.
    seen
        A table of images and annotators, with the viewings that left no box.
    columns
        Maps roles, such as "image", "x1" or "score", to the names of columns, or to "" for none.
    lookalikes
        Whether to "merge" or "keep" ids that differ only in case, an extension or the like.
        By default they are an error.
    rescale
        Scale boxes that were drawn at several sizes of one image to the largest, and do not refuse.
        Gold is then scaled to the boxes' size.
    photos
        A folder of the photos. Their sizes turn YOLO's boxes into pixels, and outputs need them.
    ignore_exif
        Measure the photos as they are stored, not as their EXIF tags turn them.
    classes
        A `classes.txt` or `data.yaml` that names and numbers YOLO's classes; by default the
        nearest one.
    folder_format
        "yolo", "voc" or "labelme", for folders that hold more than one of these.
    coco_ids
        A COCO dataset that names the ids in results, and gives its ids to what is written. Its
        boxes are not read.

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
    names = None if classes is None else read_classes(classes)

    def read_folder(path: Path, named: Mapping[str, str]) -> Crowd:
        crowd = read_label_folder(path, folder_format, names)
        if len(paths) == 1 and named.get("annotator") != "":
            check_one_person(path, crowd)
        return crowd

    readers = [
        read_folder if os.path.isdir(path) else by_suffix(path, READERS, default=read_box_table)
        for path in paths
    ]
    crowds = []
    for path, read in zip(paths, readers, strict=True):
        with blaming(path):
            crowds.append(read(Path(path), columns))
    while (at := _dataset_without_boxes(crowds, readers)) is not None:
        coco_ids, paths = coco_ids or paths[at], paths[:at] + paths[at + 1 :]
        del crowds[at], readers[at]
    for at, (crowd, author) in enumerate(zip(crowds, _authors(paths), strict=True)):
        is_bare_table = readers[at] is read_box_table and not crowd.is_merged
        # A lone file's name would be one more viewer beside those in `seen`.
        stays_unsigned = len(paths) == 1 and (is_bare_table or (seen and readers[at] is _read_json))
        if not stays_unsigned and (crowd.anonymous or columns.get("annotator") == ""):
            crowds[at] = crowd.signed(author)
    files = [*paths, seen] if seen else [*paths]
    if seen:
        with blaming(seen):
            crowds.append(read_viewings(Path(seen), columns))
    if coco_ids:
        key = read_coco_ids(coco_ids)
        for at, path in enumerate(files):
            with blaming(path):
                crowds[at] = with_coco_ids(crowds[at], key)

    are_folders = [read is read_folder for read in readers] + [False] * bool(seen)
    with blaming(listing(files)):
        crowds = in_full_names(crowds, are_folders)
    keys = {"id": coco_ids, "yolo": classes}
    checks.check_classes_are_named(dict(zip(paths, crowds, strict=False)), keys)
    were_typed = len(files) > 1 or readers == [read_box_table]
    with blaming(listing(files)):
        crowds = settle_lookalikes(crowds, lookalikes, were_typed)
    exports = {paths[at]: crowds[at] for at, read in enumerate(readers) if read is _read_json}
    if len(exports) > 1:
        checks.check_viewings_are_new(exports)
    crowd = combined(crowds[: len(paths)])
    if seen:
        with blaming(seen):
            checks.check_viewings_fit(crowd, crowds[-1])
        crowd = combined([crowd, crowds[-1]])
    if names is not None:
        crowd = with_class_numbers(crowd, names.names)
    if photos is not None:
        crowd = Photos(photos, not ignore_exif).describe(crowd)
    with blaming(listing(paths)):
        checks.check_any_box(crowd)
        crowd = settle_units(settle_sizes(crowd, rescale), crowds, has_photos=photos is not None)
        return replace(settle_scores(crowd, columns, has_seen_file=bool(seen)), rescale=rescale)


def _dataset_without_boxes(crowds: list[Crowd], readers: Sequence[object]) -> int | None:
    """Find a COCO file that is there for its ids: it has no annotations, or none among scores."""
    has_scores = any(crowd.scores is not None for crowd in crowds)
    for at, crowd in enumerate(crowds if len(crowds) > 1 else ()):
        is_empty = readers[at] is _read_json and crowd.image_details and not len(crowd.boxes)
        if is_empty and crowd.anonymous and (has_scores or not len(crowd.seen_images)):
            return at
    return None


def _read_json(path: Path, columns: Mapping[str, str]) -> Crowd:
    content = read_json(path)
    if isinstance(content, dict) and "shapes" in content:
        raise InputError("is one image's LabelMe file: give its folder")
    match content:
        case [{"image_id": _, **others}, *_] if "data" not in others:
            return parse_coco_results(content, columns)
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
    whole = [os.path.abspath(path) for path in paths]
    stems = [Path(path).name if os.path.isdir(path) else Path(path).stem for path in whole]
    if len(set(stems)) == len(stems):
        return stems
    shared = os.path.commonpath([os.path.dirname(path) for path in whole])
    return [Path(path).relative_to(shared).as_posix() for path in whole]
