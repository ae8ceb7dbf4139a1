"""Boxes that only say "nothing here", because a table or a tool demanded a box."""

import re
from collections.abc import Iterator

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.checks import listing
from regionkit._base.errors import InputError
from regionkit._base.ids import MISSING, Ids

# No real object is one and the same pixel on a few images, or in the corner of many.
FEW_IMAGES, MANY_IMAGES = 3, 10
_NO_FINDING = re.compile(r"no[\W_]*(finding|object)s?|nothing[\W_]*(here|found)", re.IGNORECASE)
# These can also name real things, such as an empty seat or a head with no helmet.
_MAYBE_NOTHING = re.compile(
    r"no[\W_].*|no|none|nothing|null|n/?a|empty|blank|background|negative|normal|healthy",
    re.IGNORECASE,
)


def find_stand_ins(
    boxes: Array, images: Ids, people: Ids, labels: Ids, empty_label: object
) -> Array:
    """Return the rows of the usual stand-ins and of `empty_label`; none if that is ""."""
    if empty_label not in (None, "", *labels.names.tolist()):
        known = listing(labels.names) or "missing"
        raise InputError(f"empty_label is {empty_label!r}, but the labels are {known}")
    found = [] if empty_label == "" else [*_stand_ins(boxes, images, people, labels, empty_label)]
    return np.unique(np.concatenate(found)) if found else np.zeros(0, np.intp)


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


def _stand_ins(
    boxes: Array, images: Ids, people: Ids, labels: Ids, empty_label: object
) -> Iterator[Array]:
    names = labels.names.tolist()
    for code, name in enumerate(names):
        if name == empty_label or (isinstance(name, str) and _NO_FINDING.fullmatch(name)):
            yield np.flatnonzero(labels.codes == code)
    # In coordinates from 0 to 1, the box 0, 0, 1, 1 is the whole image.
    pixel = float(boxes.max(initial=0) > 4)
    pixels = _recurring_pixels(boxes, images) if pixel else np.zeros(0, np.intp)
    if len(pixels):
        yield pixels
    in_corner = np.flatnonzero(boxes[:, 0] <= pixel)
    in_corner = in_corner[(np.abs(boxes[in_corner, :2]) <= pixel).all(axis=1)]
    if not len(in_corner):
        return

    def stand_out(rows: Array, min_images: int) -> bool:
        """Tell whether these are on so many images, while most other boxes lie elsewhere."""
        is_unusual = 2 * (len(in_corner) - len(rows)) < len(boxes) - len(rows)
        return is_unusual and len(set(images.codes[rows].tolist())) >= min_images

    def is_telling(rows: Array) -> bool:
        """Tell whether they stand out even without a name that says so, among boxes that vary."""
        return stand_out(rows, MANY_IMAGES) and len(np.unique(boxes[:1000, 0])) > MANY_IMAGES

    yield from (rows for _, rows in _confined_to(in_corner, people) if is_telling(rows))
    for name, rows in _confined_to(in_corner, labels):
        is_vague = _MAYBE_NOTHING.fullmatch(str(name))
        if not ((is_vague or is_telling(rows)) and _mostly_alone(rows, images, people)):
            continue
        is_known = _NO_FINDING.fullmatch(str(name)) or np.isin(rows, pixels).all()
        if is_known or (is_vague and stand_out(rows, FEW_IMAGES)):
            yield rows
        elif empty_label is None:
            raise InputError(
                f"every box labelled {name!r} starts in its image's corner. If it stands for "
                f'"nothing here", give --empty-label (empty_label) that label; if not, give it ""'
            )


def _recurring_pixels(boxes: Array, images: Ids) -> Array:
    rows = np.flatnonzero(np.abs(boxes[:, 2] - boxes[:, 0]) == 1)
    rows = rows[np.abs(boxes[rows, 3] - boxes[rows, 1]) == 1]
    if len(rows) < FEW_IMAGES:
        return np.zeros(0, np.intp)
    places = np.unique(boxes[rows, 0] + 1j * boxes[rows, 1], return_inverse=True)[1]
    viewings = np.unique(places * len(images.names) + images.codes[rows])
    return np.asarray(rows[np.bincount(viewings // len(images.names))[places] >= FEW_IMAGES])


def _confined_to(rows: Array, ids: Ids) -> Iterator[tuple[object, Array]]:
    """Yield each id that occurs only in `rows`, with its rows."""
    if not len(ids.names):
        return
    rows = rows[ids.codes[rows] != MISSING]
    counts = np.bincount(ids.codes[rows], minlength=len(ids.names))
    totals = np.bincount(ids.codes - MISSING, minlength=len(ids.names) + 1)[1:]
    if len(confined := np.flatnonzero((counts == totals) & (counts > 0))):
        by_id, ends = rows[np.argsort(ids.codes[rows], kind="stable")], counts.cumsum()
        for code in confined:
            yield ids.names.item(code), by_id[ends[code] - counts[code] : ends[code]]


def _mostly_alone(rows: Array, images: Ids, people: Ids) -> bool:
    """Tell whether the authors of most of these rows drew nothing else on their images."""
    if not len(people):
        return True
    viewings = images.codes.astype(np.int64) * len(people.names) + people.codes
    return bool(np.isin(viewings[rows], np.delete(viewings, rows)).mean() < 0.5)
