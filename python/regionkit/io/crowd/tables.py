"""Tables with a row for each box, or for each viewing."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from regionkit._arrays import Array
from regionkit.consensus.columns import bad_coordinates, first_bad_row
from regionkit.consensus.ids import Ids
from regionkit.io.crowd import zooniverse
from regionkit.io.crowd.crowd import Crowd, repeated
from regionkit.io.delimited import Cells, read_delimited
from regionkit.io.headers import Header, Roles

PARQUET_SUFFIXES = (".parquet", ".pq")
ONLY_IMAGE = "0"


def read_box_table(path: Path, named: Mapping[str, str]) -> Crowd:
    """Read boxes. A row without coordinates says that someone saw the image and drew nothing."""

    def find_roles(names: list[str]) -> Roles | None:
        header = Header(names, named)
        export = {name: at for name in zooniverse.COLUMNS if (at := header.find(name)) is not None}
        return export if len(export) == len(zooniverse.COLUMNS) else header.crowd_roles()

    cells = _read(
        path, find_roles, "a box's columns, such as x1, y1, x2, y2 or x, y, width, height"
    )
    if not cells.number_roles:
        return zooniverse.parse_zooniverse(cells)
    count = len(cells.rows)
    images = cells.filled("image") if "image" in cells.texts else repeated(ONLY_IMAGE, count)
    people = cells.filled("annotator") if "annotator" in cells.texts else repeated(None, count)
    labels = cells.texts["label"] if "label" in cells.texts else repeated(None, count)

    blank = np.flatnonzero(np.isnan(cells.numbers[:, 0]))
    blank = blank[np.isnan(cells.numbers[blank]).all(axis=1)]
    seen = images.take(blank), people.take(blank)
    boxes, rows = cells.numbers, cells.rows
    if len(blank):
        drawn = np.delete(np.arange(count), blank)
        boxes, rows = boxes.take(drawn, axis=0), rows.take(drawn)
        images, people, labels = images.take(drawn), people.take(drawn), labels.take(drawn)
    return Crowd(_corners(boxes, cells.number_roles, rows), images, people, labels, *seen)


def read_viewings(path: Path, named: Mapping[str, str]) -> tuple[Ids, Ids]:
    """Read who saw which image. Its columns have the names in `named`, or usual ones."""

    def find_roles(names: list[str]) -> Roles | None:
        return Header(names, named).viewing_roles() or Header(names, {}).viewing_roles()

    cells = _read(path, find_roles, "the columns image and annotator")
    return cells.filled("image"), cells.filled("annotator")


def _read(path: Path, find_roles: Callable[[list[str]], Roles | None], wanted: str) -> Cells:
    if path.suffix.lower() in PARQUET_SUFFIXES:
        from regionkit.io.crowd.parquet import read_parquet

        cells = read_parquet(path, find_roles)
    else:
        cells = read_delimited(path, find_roles)
    if cells is None:
        raise ValueError(f"has no header with {wanted}. Name others with --columns ROLE=NAME")
    return cells


def _corners(numbers: Array, form: tuple[str, ...], rows: Array) -> Array:
    if (at := first_bad_row(numbers)) is not None:
        empty = np.isnan(numbers[at]).any()
        problem = "some of its coordinates are empty" if empty else bad_coordinates(numbers[at])
        raise ValueError(f"row {rows[at]}: {problem}")
    for start, size in (numbers[:, 0], numbers[:, 2]), (numbers[:, 1], numbers[:, 3]):
        if "cx" in form:
            start -= size / 2
        if "width" in form:
            size += start
    return numbers
