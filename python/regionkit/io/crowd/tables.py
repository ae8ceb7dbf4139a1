"""Tables with a row for each box, or for each viewing."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np

from regionkit._arrays import Array
from regionkit._checks import listing
from regionkit._errors import InputError
from regionkit.consensus.columns import bad_coordinates, first_bad_row
from regionkit.consensus.ids import Ids
from regionkit.io.crowd import zooniverse
from regionkit.io.crowd.crowd import Crowd, repeated
from regionkit.io.delimited import Cells, read_delimited
from regionkit.io.headers import Header, Roles, make_corners, plain_name

PARQUET_SUFFIXES = (".parquet", ".pq")
ONLY_IMAGE = "0"
_OTHER_SHAPES = {"x3": "polygons", "angle": "rotated", "rotation": "rotated"}
_ABOUT_PEOPLE = re.compile(
    "annotat[oe]r|worker|rater|labell?er|user|person|author|review|who|judge|expert|observer"
    "|participant|contributor|turker|reader"
)
_ABOUT_FRAMES = re.compile(
    "(video|clip|sequence|frame|slice|page)(id|name|no|num|number|index|idx)?"
)


def read_box_table(path: Path, named: Mapping[str, str]) -> Crowd:
    """Read boxes. A row without coordinates says that someone saw the image and drew nothing."""

    def find_roles(names: list[str]) -> Roles | None:
        header = Header(names, named)
        export = {name: at for name in zooniverse.COLUMNS if (at := header.find(name)) is not None}
        return export if len(export) == len(zooniverse.COLUMNS) else _crowd_roles(header)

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
        return _viewing_roles(Header(names, named)) or _viewing_roles(Header(names, {}))

    cells = _read(path, find_roles, "the columns image and annotator")
    return cells.filled("image"), cells.filled("annotator")


def _crowd_roles(header: Header) -> Roles | None:
    """Find the columns of a table of boxes, refusing to guess where that could mix up rows."""
    if (box := header.box_roles()) is None:
        return None
    cells, named = header.cells, header.named
    for column, shapes in _OTHER_SHAPES.items():
        if header.find(column) is not None and not named.keys() & box.keys():
            raise InputError(
                f"has a column {column}, so its rows are {shapes}. If they are upright boxes, "
                "name their columns with --columns ROLE=NAME"
            )
    roles = header.id_roles() | box
    others = [cell for at, cell in enumerate(cells) if cell and at not in roles.values()]
    people = [cell for cell in others if _ABOUT_PEOPLE.search(plain_name(cell))]
    for role, candidates in ("image", others), ("annotator", people), ("label", []):
        if role not in roles and named.get(role):
            raise InputError(f"has no column {named[role]}, only {listing(cells)}")
        if role not in roles and role not in named and candidates:
            raise InputError(
                f"is one of its columns {listing(candidates)} the {role}? "
                f"Say so with --columns {role}=NAME, or {role}= for none"
            )
    frames = [cell for cell in others if _ABOUT_FRAMES.fullmatch(plain_name(cell))]
    if frames and "image" not in named:
        raise InputError(
            f"has the columns {listing([cells[roles['image']], *frames])}. Name the one that tells "
            "images apart with --columns image=NAME; if it takes several, join them first"
        )
    return roles


def _viewing_roles(header: Header) -> Roles | None:
    roles = {role: at for role, at in header.id_roles().items() if role != "label"}
    return roles if len(roles) == 2 else None


def _read(path: Path, find_roles: Callable[[list[str]], Roles | None], wanted: str) -> Cells:
    if path.suffix.lower() in PARQUET_SUFFIXES:
        from regionkit.io.crowd.parquet import read_parquet

        cells = read_parquet(path, find_roles)
    else:
        cells = read_delimited(path, find_roles)
    if cells is None:
        raise InputError(f"has no header with {wanted}. Name others with --columns ROLE=NAME")
    return cells


def _corners(numbers: Array, form: tuple[str, ...], rows: Array) -> Array:
    if (at := first_bad_row(numbers)) is not None:
        empty = np.isnan(numbers[at]).any()
        problem = "some of its coordinates are empty" if empty else bad_coordinates(numbers[at])
        raise InputError(f"row {rows[at]}: {problem}")
    make_corners(numbers, form)
    return numbers
