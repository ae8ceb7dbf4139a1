"""CSV, with one row for each box."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np

from regionkit._arrays import Array
from regionkit.io.delimited import Cells, read_delimited
from regionkit.io.headers import Header, Roles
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
        file.write("".join(lines).encode(errors="surrogateescape"))


def read(file: BinaryIO) -> Iterator[PhotoProposals]:
    """Read the boxes by image name, however a spreadsheet has saved them."""
    if (cells := read_delimited(Path(file.name), _find_roles)) is None:
        raise ValueError(f"has no header with the columns {', '.join(COLUMNS)}")
    images, scores = cells.filled("image"), _scores(cells)
    order = np.argsort(images.codes, kind="stable")
    ends = np.bincount(images.codes).cumsum()
    for name, rows in zip(images.names, np.split(order, ends), strict=False):
        yield checked(str(name), cells.numbers[rows], scores[rows])


def _find_roles(names: list[str]) -> Roles | None:
    header = Header(names, {})
    box, image = header.box_roles() or {}, header.id_roles().get("image")
    score = header.find("score", "confidence", "objectness")
    if "x2" not in box or image is None or score is None:
        return None
    return {"image": image, "score": score} | box


def _scores(cells: Cells) -> Array:
    column = cells.filled("score")
    values = np.empty(len(column.names))
    for code, text in enumerate(column.names.tolist()):
        try:
            values[code] = float(text.replace(",", "."))
        except ValueError as error:
            row = cells.rows[(column.codes == code).argmax()]
            raise ValueError(f"row {row}: the score {text!r} is not a number") from error
    return values.take(column.codes)
