"""`read_crowd`: picks each file's reader, and puts their work together."""

import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from regionkit._checks import listing
from regionkit._errors import InputError
from regionkit.consensus.ids import concatenated
from regionkit.io.crowd.coco import parse_coco
from regionkit.io.crowd.crowd import Crowd, combined
from regionkit.io.crowd.cvat import read_cvat
from regionkit.io.crowd.label_studio import parse_label_studio
from regionkit.io.crowd.lookalikes import Lookalikes, settle_lookalikes
from regionkit.io.crowd.tables import read_box_table, read_viewings
from regionkit.io.documents import expecting
from regionkit.io.files import PathLike, blaming
from regionkit.io.text import read_text

CVAT_SUFFIXES = (".xml", ".zip")


def read_crowd(
    *paths: PathLike,
    seen: PathLike | None = None,
    columns: Mapping[str, str] | None = None,
    lookalikes: Lookalikes | None = None,
) -> Crowd:
    """Read CSV, TSV, Parquet, COCO, Label Studio, CVAT or Zooniverse files.

    A CVAT file is one person's work, and so is each of several files that name nobody. `seen` is
    a table of images and annotators. `columns` maps roles, such as "image" or "x1", to the names
    of a table's columns. In a table or among several files, ids that differ only in case or the
    like are an error, unless `lookalikes` says to "merge" or "keep" them.
    """
    if not paths:
        raise InputError("read_crowd needs a file")
    columns = columns or {}
    crowds = []
    exported: dict[tuple[str, str], Path] = {}
    for path, author in zip(map(Path, paths), _authors(paths), strict=True):
        with blaming(path):
            crowd = _read_file(path, columns)
            if len(paths) > 1 or path.suffix.lower() in CVAT_SUFFIXES:
                if crowd.anonymous or columns.get("annotator") == "":
                    crowd = crowd.signed(author)
                elif path.suffix.lower() == ".json":
                    _check_viewings_are_new(crowd, path, exported)
        crowds.append(crowd)
    crowd = crowds[0] if len(crowds) == 1 else combined(crowds)
    if seen is not None:
        with blaming(seen):
            crowd = _with_viewings(crowd, Path(seen), columns)
    files = [*paths, seen] if seen else paths
    if len(files) == 1 and Path(files[0]).suffix.lower() in (".json", *CVAT_SUFFIXES):
        lookalikes = lookalikes or "keep"  # within one tool's export, nobody typed the ids
    with blaming(listing(files)):
        return settle_lookalikes(crowd, lookalikes)


def _read_file(path: Path, columns: Mapping[str, str]) -> Crowd:
    if path.suffix.lower() in CVAT_SUFFIXES:
        return read_cvat(path)
    if path.suffix.lower() != ".json":
        return read_box_table(path, columns)
    with expecting("COCO or Label Studio JSON"):
        content = json.loads(read_text(path))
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


def _check_viewings_are_new(
    crowd: Crowd, path: Path, exported: dict[tuple[str, str], Path]
) -> None:
    """People who each run their own Label Studio are all user 1, and would share one vote."""
    for image, person in zip(
        crowd.seen_images.values(), crowd.seen_annotators.values(), strict=True
    ):
        if (other := exported.setdefault((image, person), path)) != path:
            raise InputError(
                f"has annotator {person}'s work on {image}, and so has {other}. If each file is "
                "another person's, say so with --columns annotator="
            )


def _with_viewings(crowd: Crowd, path: Path, columns: Mapping[str, str]) -> Crowd:
    images, people = read_viewings(path, columns)
    if crowd.anonymous and len(crowd.boxes):
        raise InputError("says who saw each image, but the boxes do not say who drew them")
    if len(images) and len(crowd.boxes) and set(images.names).isdisjoint(crowd.images.names):
        raise InputError(
            f"names images such as {listing(images.names, 2)}, "
            f"but the boxes are on others, such as {listing(crowd.images.names, 2)}"
        )
    drew = crowd.annotators.names
    if 1 < len(drew) <= len(people.names) and set(people.names).isdisjoint(drew):
        raise InputError(
            f"names annotators such as {listing(people.names, 2)}, "
            f"but the boxes are by others, such as {listing(drew, 2)}"
        )
    return replace(
        crowd,
        seen_images=concatenated([crowd.seen_images, images]),
        seen_annotators=concatenated([crowd.seen_annotators, people]),
    )
