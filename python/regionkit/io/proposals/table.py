"""CSV, with one row for each box."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from regionkit.io.delimited import read_delimited
from regionkit.io.headers import Header, Roles, make_corners
from regionkit.io.proposals.record import PhotoProposals, checked
from regionkit.io.spreadsheet import as_text

COLUMNS = ("image", "x1", "y1", "x2", "y2", "score")


def write(file: BinaryIO, photos: Iterable[PhotoProposals]) -> None:
    """Write photo by photo."""
    file.write(f"{','.join(COLUMNS)}\n".encode())
    for photo in photos:
        cell = io.StringIO()
        csv.writer(cell).writerow([as_text(str(photo.name))])
        name = cell.getvalue().removesuffix("\r\n")
        lines = (
            f"{name},{x1},{y1},{x2},{y2},{score:.9g}\n" for x1, y1, x2, y2, score in photo.rows()
        )
        file.write("".join(lines).encode(errors="backslashreplace"))


def read(file: BinaryIO) -> Iterator[PhotoProposals]:
    """Read the boxes by image name, however a spreadsheet has saved them."""
    if (cells := read_delimited(Path(file.name), _find_roles)) is None:
        raise ValueError(f"has no header with the columns {', '.join(COLUMNS)}")
    if len(empty := np.flatnonzero(np.isnan(cells.numbers).any(axis=1))):
        raise ValueError(f"row {cells.rows[empty[0]]}: has an empty coordinate or score")
    with np.errstate(over="ignore"):
        make_corners(cells.numbers, cells.number_roles)
    images, has_scores = cells.filled("image"), "score" in cells.number_roles
    order = np.argsort(images.codes, kind="stable")
    ends = np.bincount(images.codes).cumsum()
    for name, rows in zip(images.names, np.split(order, ends), strict=False):
        numbers = cells.numbers.take(rows, axis=0)
        yield checked(str(name), numbers[:, :4], numbers[:, 4] if has_scores else None)


def _find_roles(names: list[str]) -> Roles | None:
    header = Header(names, {})
    box, image = header.box_roles(), header.id_roles().get("image")
    if box is None or image is None:
        return None
    roles = {"image": image} | box
    if (score := header.find("score", "scores", "confidence", "conf", "objectness")) is not None:
        return roles | {"score": score}
    # The order of rows is the ranking only if no other column could be.
    return roles if len([*filter(None, names)]) == len(roles) else None
