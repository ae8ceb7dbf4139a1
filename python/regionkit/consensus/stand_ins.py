"""Boxes that only say "nothing here", because a table or a tool demanded a box."""

import re
from collections.abc import Iterator

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._base.ids import Ids

# No real object is the same single pixel on this many images.
MIN_IMAGES = 3
_NO_ROWS = np.zeros(0, np.intp)
_NO_FINDING = re.compile(r"no[\W_]*(finding|object)s?|nothing[\W_]*(here|found)", re.IGNORECASE)
# These can also name real things, such as an empty seat or a head with no helmet.
_MAYBE_NOTHING = re.compile(
    r"no[\W_].*|no|none|nothing|null|n/?a|empty|blank|background|negative|normal|healthy",
    re.IGNORECASE,
)


def find_stand_ins(
    boxes: Array, images: Ids, people: Ids, labels: Ids, empty_label: object
) -> Array:
    """Return the rows that have `empty_label` or, if that is None, the usual stand-ins."""
    if empty_label is None:
        found = [
            *_single_pixels(boxes, images),
            *_labelled_as_nothing(boxes, images, people, labels),
        ]
        return np.unique(np.concatenate(found)) if found else _NO_ROWS
    names = labels.names.tolist()
    if empty_label == "":
        return _NO_ROWS
    if empty_label not in names:
        raise InputError(
            f"empty_label is {empty_label!r}, but the labels are {listing(names) or 'missing'}"
        )
    return np.flatnonzero(labels.codes == names.index(empty_label))


def repeated_in(boxes: Array, stand_ins: Array) -> Array:
    """Return the rows of `boxes` that equal one of `stand_ins`."""
    known = set(map(tuple, stand_ins.tolist()))
    return np.flatnonzero([tuple(box) in known for box in boxes.tolist()])


def emptied(boxes: Array, rows: Array) -> Array:
    """Return `boxes` with no area in `rows`: their authors then saw the image and drew nothing."""
    if len(rows):
        boxes = boxes.copy()
        boxes[rows] = 0
    return boxes


def _single_pixels(boxes: Array, images: Ids) -> Iterator[Array]:
    """Find one pixel that recurs on many images, such as 0, 0, 1, 1."""
    if len(images.names) < MIN_IMAGES:
        return
    rows = np.flatnonzero(np.abs(boxes[:, 2] - boxes[:, 0]) == 1)
    rows = rows[np.abs(boxes[rows, 3] - boxes[rows, 1]) == 1]
    # Where no box is much larger, the unit is no pixel: 0, 0, 1, 1 may be the whole image.
    if len(rows) < MIN_IMAGES or np.abs(boxes[:, 2:] - boxes[:, :2]).max() < 4:
        return
    places = np.unique(boxes[rows, 0] + 1j * boxes[rows, 1], return_inverse=True)[1]
    viewings = np.unique(places * len(images.names) + images.codes[rows])
    yield rows[np.bincount(viewings // len(images.names))[places] >= MIN_IMAGES]


def _labelled_as_nothing(boxes: Array, images: Ids, people: Ids, labels: Ids) -> Iterator[Array]:
    """Find "No finding", and vaguer labels whose boxes all stand alone in the image's corner."""
    for code, name in enumerate(map(str, labels.names.tolist())):
        if (is_sure := _NO_FINDING.fullmatch(name)) or _MAYBE_NOTHING.fullmatch(name):
            rows = np.flatnonzero(labels.codes == code)
            if is_sure or ((boxes[rows, :2] <= 1).all() and _are_alone(rows, images, people)):
                yield rows


def _are_alone(rows: Array, images: Ids, people: Ids) -> bool:
    """Tell whether the authors of these rows drew nothing else on their images."""
    if not len(people):
        return True
    viewings = images.codes.astype(np.int64) * len(people.names) + people.codes
    return not np.isin(viewings[rows], np.delete(viewings, rows)).any()
