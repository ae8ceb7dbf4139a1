"""Checks on the columns that `aggregate_boxes` and `box_agreement` are given."""

import re

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array, as_buffer
from regionkit._base.checks import listing
from regionkit._base.errors import InputError, InputTypeError
from regionkit._base.ids import Ids

MAX_COORDINATE = 1e12
_SIZE = re.compile(r"width|height|(^|box|[\W_])[wh]$")
_IMAGE = re.compile("image|img|file|photo", re.IGNORECASE)
_ACROSS, _DOWN = re.compile(r"(?<!ma)(?<!bo)x|left|right"), re.compile("y|top|bottom")


def box_column(value: ArrayLike, name: str) -> Array:
    """Return `value` as (N, 4) float64 boxes with finite coordinates."""
    if hasattr(value, "columns"):
        _check_corner_names([str(column) for column in value.columns], name)
    elif hasattr(value, "to_list"):  # one column, with a box in each cell
        value = value.to_list()
    try:
        boxes = as_array(value, name)
    except TypeError:
        boxes = _from_objects(np.asarray(value, object), name)
    if boxes.shape in ((0,), (4,)):
        boxes = boxes.reshape(-1, 4)
    if boxes.ndim != 2 or boxes.shape[1] != 4:
        raise InputError(f"{name} must have shape (N, 4), not {boxes.shape}")
    if boxes.dtype.kind == "b":
        raise InputTypeError(f"{name} must hold coordinates, not booleans")
    with np.errstate(over="ignore"):
        boxes = as_buffer(boxes.astype(np.float64, order="C", copy=False))
    if (row := first_bad_row(boxes)) is not None:
        raise InputError(f"{name}, row {row}: {bad_coordinates(boxes[row])}")
    return boxes


def rotated_column(value: ArrayLike | None, rows: int) -> Array:
    """Return `value` as float64 corners for each of `rows` boxes, or for none."""
    if value is None:
        return np.zeros(0)
    corners = as_buffer(as_array(value, "rotated").astype(np.float64, order="C", copy=False))
    if corners.shape != (rows, 4, 2):
        raise InputError(f"rotated must have shape ({rows}, 4, 2), not {corners.shape}")
    flat = corners.reshape(rows, 8)
    flat = np.where(np.isnan(flat).all(axis=1, keepdims=True), 0, flat)
    if (row := first_bad_row(flat)) is not None:
        raise InputError(f"rotated, row {row}: {bad_coordinates(flat[row])}")
    return corners


def upright(boxes: Array) -> Array:
    """Return boxes with their corners in order."""
    return np.sort(boxes.reshape(-1, 2, 2), axis=1).reshape(-1, 4)


def has_area(boxes: Array) -> Array:
    """Tell, for each box, whether it has both a width and a height."""
    return np.asarray((boxes[:, 0] != boxes[:, 2]) & (boxes[:, 1] != boxes[:, 3]))


def are_fractions(boxes: Array) -> bool:
    """Tell whether coordinates are shares of the image's size, and not pixels."""
    return 0 < float(boxes.max(initial=0)) < 1.5


def first_bad_row(boxes: Array) -> int | None:
    """Find a box with a coordinate that is NaN, infinite or past the limit."""
    if boxes.min(initial=0) >= -MAX_COORDINATE and boxes.max(initial=0) <= MAX_COORDINATE:
        return None
    return int((np.abs(boxes) <= MAX_COORDINATE).all(axis=1).argmin())


def bad_coordinates(box: Array) -> str:
    """Say what is wrong with a box that `first_bad_row` found."""
    return f"coordinates must be finite and within ±{MAX_COORDINATE:g}, not {box.tolist()}"


def id_column(value: ArrayLike, name: str, rows: int) -> Ids:
    """Return `value` as one id for each of `rows` boxes."""
    ids = _ids(value, name)
    if len(ids) != rows:
        raise InputError(f"{name} has {len(ids)} entries for {rows} boxes")
    return ids


def image_column(value: ArrayLike | None, name: str, rows: int) -> Ids:
    """Return `value` as an image for each of `rows` boxes. None puts them all on image 0."""
    if value is None:
        return Ids(np.zeros(rows, np.int32), np.zeros(1, np.int64))
    return id_column(value, name, rows).complete(name)


def viewing_columns(seen: ArrayLike) -> tuple[Ids, Ids]:
    """Split (image, annotator) pairs, given as rows of a list, an array or a data frame."""
    if isinstance(seen, tuple) and seen and isinstance(seen[0], Ids):
        columns = list(seen)
    elif hasattr(seen, "columns"):
        named = {"image", "annotator"} <= set(seen.columns)
        names = ("image", "annotator") if named else seen.columns
        # By position, unless the names say that the images come second.
        columns = [seen[name] for name in sorted(names, key=lambda n: not _IMAGE.search(str(n)))]
    elif hasattr(seen, "ndim"):
        columns = list(seen.T) if seen.ndim == 2 else []
    else:
        pairs = list(seen)
        try:
            columns = [[image for image, _ in pairs], [annotator for _, annotator in pairs]]
        except (TypeError, ValueError):
            columns = []
        if pairs and isinstance(pairs[0], str):
            columns = []
    if len(columns) != 2:
        raise InputError("seen must hold (image, annotator) pairs")
    images, annotators = (_ids(column, "seen").complete("seen") for column in columns)
    return images, annotators


def _ids(value: ArrayLike, name: str) -> Ids:
    """As `Ids.of`. Whole numbers that lie close together are looked up, and not hashed."""
    if (
        type(value) is np.ndarray
        and value.dtype in (np.int32, np.int64)
        and value.ndim == 1
        and len(value)
    ):
        low = value.min()
        if int(value.max()) - int(low) < min(4 * len(value), 2**31):
            offsets = np.subtract(value, low, dtype=np.intp)
            is_used = np.bincount(offsets) > 0
            codes = is_used.cumsum(dtype=np.int32) - 1
            return Ids(codes.take(offsets), (np.flatnonzero(is_used) + low).astype(value.dtype))
    return Ids.of(value, name)


def _check_corner_names(columns: list[str], name: str) -> None:
    """Refuse a data frame whose own names say that it does not hold x1, y1, x2, y2."""
    words = [column.lower() for column in columns]
    has_sizes = any(map(_SIZE.search, words))
    if has_sizes or (len(words) == 4 and _ACROSS.search(words[1]) and _DOWN.search(words[2])):
        raise InputError(f"{name} must have the columns x1, y1, x2, y2, not {listing(columns)}")


def _from_objects(cells: Array, name: str) -> Array:
    """Accept numbers that are held as objects, and name the first row that holds anything else."""
    for row, box in enumerate(np.atleast_2d(cells).tolist()):
        if not all(isinstance(cell, int | float | np.integer | np.floating) for cell in box):
            raise InputTypeError(
                f"{name} must be rows of four numbers, but row {row} is {box!r:.80}"
            )
    return cells.astype(np.float64)
