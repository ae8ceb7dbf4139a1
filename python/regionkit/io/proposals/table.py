"""CSV, with one row for each box."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import BinaryIO

import numpy as np

from regionkit.io.proposals.record import PhotoProposals, checked
from regionkit.io.spreadsheet import as_text, from_text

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
    """Read the boxes by image name."""
    by_image = defaultdict(list)
    with io.TextIOWrapper(file, "utf-8-sig", newline="") as text:
        for row in csv.DictReader(text):
            by_image[from_text(row["image"])].append([float(row[key]) for key in COLUMNS[1:]])
    for name, rows in by_image.items():
        numbers = np.array(rows)
        yield checked(name, numbers[:, :4], numbers[:, 4])
