"""CSV, with one row for each box."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

import numpy as np

from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit.io.delimited import NUMBER, Cells, read_delimited, write_delimited
from regionkit.io.files import starts_like
from regionkit.io.headers import Header, Roles, make_corners, plain_name
from regionkit.proposals.formats.record import PhotoProposals, checked_proposals

COLUMNS = ("image", "x1", "y1", "x2", "y2", "score")
USUAL_SCORES = ("score", "scores", "confidence", "conf", "objectness")  # the earlier of two wins
# These match a column's `plain_name`.
SCORE = re.compile(".*(scores?|conf|confidence|probs?|proba|probability|objectness|logits?)")
NO_RANKING = re.compile(
    r".*(id|label|class|cls|category|name|width|height|area)|(b?box|image|img)?[wh]|c[xy]"
    r"|index|unnamed\d*|iscrowd|difficult|truncated|occluded"
)

# A spreadsheet may have saved it since, with a byte-order mark or another separator.
is_ours = starts_like(rb"\W*%b\W*([\r\n]|$)" % rb"\W+".join(map(str.encode, COLUMNS)))


def write(file: BinaryIO, photos: Iterator[PhotoProposals]) -> None:
    """Write a few photos at a time, which bounds both the memory and the number of calls."""
    write_delimited(file, {name: [] for name in COLUMNS}, ",")
    while batch := list(islice(photos, 8)):
        names = list(chain.from_iterable([photo.name] * len(photo.boxes) for photo in batch))
        corners = np.concatenate([photo.boxes for photo in batch]).T.astype(float, order="C")
        # Nine digits identify a float32, and are half as long as its exact value.
        scores = np.array([f"{s:.9g}" for photo in batch for s in photo.scores.tolist()], float)
        columns = dict(zip(COLUMNS, (names, *corners, scores), strict=True))
        write_delimited(file, columns, ",", header=False)


def read(file: BinaryIO) -> Iterator[PhotoProposals]:
    """Read the boxes by image name, however a spreadsheet has saved them."""
    if (cells := read_delimited(Path(file.name), _find_roles)) is None:
        raise InputError(f"has no header with the columns {', '.join(COLUMNS)}")
    if _ends_in_total(cells):
        images = cells.texts["image"].take(np.arange(len(cells.rows) - 1))
        cells = cells._replace(
            rows=cells.rows[:-1], texts={"image": images}, numbers=cells.numbers[:-1]
        )
    if len(empty := np.flatnonzero(np.isnan(cells.numbers).any(axis=1))):
        raise InputError(f"row {cells.rows[empty[0]]}: has an empty coordinate or score")
    make_corners(cells.numbers, cells.number_roles)
    images, has_scores = cells.filled("image"), "score" in cells.number_roles
    if not has_scores:
        _check_no_ranking(cells)
    order = np.argsort(images.codes, kind="stable")
    ends = np.bincount(images.codes).cumsum()
    for name, rows in zip(images.names, np.split(order, ends), strict=False):
        if len(numbers := cells.numbers.take(rows, axis=0)):
            yield checked_proposals(
                str(name), numbers[:, :4], numbers[:, 4] if has_scores else None
            )


def _ends_in_total(cells: Cells) -> bool:
    """Tell whether the last row says that it is a total, and holds no box or only the sums."""
    images, last = cells.texts["image"], len(cells.rows) - 1
    if last < 1 or images.codes[last] in images.codes[:last]:
        return False
    [label] = images.take(np.array([last])).values()
    if plain_name(str(label)) not in ("total", "totals", "grandtotal", "sum"):
        return False
    foot, sums = cells.numbers[last, :4], cells.numbers[:last, :4].sum(axis=0)
    return bool(np.isnan(foot).any() or np.allclose(foot, sums, rtol=1e-3, atol=0.01))


def _find_roles(names: list[str]) -> Roles | None:
    header = Header(names, {})
    box, image = header.box_roles(), header.id_roles().get("image")
    if box is None or image is None:
        return None
    roles = {"image": image} | box
    scores = [name for name in names if SCORE.fullmatch(plain_name(name))]
    score = header.find(*(scores if len(scores) == 1 else USUAL_SCORES))
    return roles if score is None else roles | {"score": score}


def _check_no_ranking(cells: Cells) -> None:
    """The order of rows is the ranking only if no unused column of numbers could be."""
    unused = [
        at
        for at, name in enumerate(cells.header)
        if name and at not in cells.roles.values() and not NO_RANKING.fullmatch(plain_name(name))
    ]
    if varying := [
        cells.header[at]
        for at, column in cells.read_others(unused).items()
        if len([*filter(NUMBER.fullmatch, column.values)]) > 1
    ]:
        raise InputError(
            f"has no column named score, and the numbers in {listing(varying)} may rank its boxes: "
            "name the ranking score, highest first, or remove them to rank by row"
        )
