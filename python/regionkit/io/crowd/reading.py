"""`read_crowd`: picks each file's reader, and puts their work together."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from regionkit._checks import listing
from regionkit.consensus.ids import concatenated
from regionkit.io.crowd.coco import parse_coco
from regionkit.io.crowd.crowd import Crowd, combined
from regionkit.io.crowd.cvat import read_cvat
from regionkit.io.crowd.label_studio import parse_label_studio
from regionkit.io.crowd.tables import read_box_table, read_viewings
from regionkit.io.documents import expecting
from regionkit.io.files import PathLike, blaming

CVAT_SUFFIXES = (".xml", ".zip")


def read_crowd(
    *paths: PathLike, seen: PathLike | None = None, columns: Mapping[str, str] | None = None
) -> Crowd:
    """Read CSV, TSV, Parquet, COCO, Label Studio, CVAT or Zooniverse files.

    A CVAT file is one person's work, and so is each of several files that name nobody. `seen` is
    a table of images and annotators. `columns` maps roles, such as "image" or "x1", to the names
    of a table's columns.
    """
    if not paths:
        raise ValueError("read_crowd needs a file")
    crowds = []
    for path, author in zip(map(Path, paths), _authors(paths), strict=True):
        with blaming(path):
            crowd = _read_file(path, columns or {})
        by_one_person = len(paths) > 1 or path.suffix.lower() in CVAT_SUFFIXES
        crowds.append(crowd.signed(author) if crowd.anonymous and by_one_person else crowd)
    crowd = crowds[0] if len(crowds) == 1 else combined(crowds)
    if seen is None:
        return crowd
    with blaming(seen):
        return _with_viewings(crowd, Path(seen), columns or {})


def _read_file(path: Path, columns: Mapping[str, str]) -> Crowd:
    if path.suffix.lower() in CVAT_SUFFIXES:
        return read_cvat(path)
    if path.suffix.lower() != ".json":
        return read_box_table(path, columns)
    with expecting("COCO or Label Studio JSON"):
        content = json.loads(path.read_bytes())
    if isinstance(content, dict) and "data" not in content:
        return parse_coco(content)
    return parse_label_studio(content if isinstance(content, list) else [content])


def _authors(paths: tuple[PathLike, ...]) -> list[str]:
    """Name each file's author by its stem or, as CVAT calls them all the same, by its path."""
    stems = [Path(path).stem for path in paths]
    if len(set(stems)) == len(stems):
        return stems
    whole = [os.path.abspath(path) for path in paths]
    shared = os.path.commonpath([os.path.dirname(path) for path in whole])
    return [os.path.relpath(path, shared) for path in whole]


def _with_viewings(crowd: Crowd, path: Path, columns: Mapping[str, str]) -> Crowd:
    images, people = read_viewings(path, columns)
    if crowd.anonymous and len(crowd.boxes):
        raise ValueError("says who saw each image, but the boxes do not say who drew them")
    if len(images) and len(crowd.boxes) and set(images.names).isdisjoint(crowd.images.names):
        raise ValueError(
            f"names images such as {listing(images.names, 2)}, "
            f"but the boxes are on others, such as {listing(crowd.images.names, 2)}"
        )
    return replace(
        crowd,
        seen_images=concatenated([crowd.seen_images, images]),
        seen_annotators=concatenated([crowd.seen_annotators, people]),
    )
