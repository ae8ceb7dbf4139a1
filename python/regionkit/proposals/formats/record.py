"""One photo's proposals, as every format reads and writes them."""

from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.boxes import as_boxes
from regionkit._base.errors import InputError, InputTypeError
from regionkit.io.names import ImageKey, usual_id


class PhotoProposals(NamedTuple):
    """One photo's proposals, best first.

    Attributes
    ----------
    name
        The photo's name, or its id in a file that has no names.
    boxes
        (N, 4): x1, y1, x2, y2 with exclusive ends.
    scores
        (N,), falling.
    size
        The photo's width and height, or None in a file that lacks them.
    id
        The id that detectron2 and COCO know the photo by.

    Examples
    --------
    >>> import regionkit as rk
    >>> photo = rk.propose_regions("photos", mode="single", max_boxes=5).proposals["scene0"]
    >>> photo.name, photo.scores.shape
    ('scene0', (5,))
    """

    name: ImageKey
    boxes: Array
    scores: Array
    size: tuple[int, int] | None
    id: ImageKey


def checked_proposals(
    name: ImageKey, boxes: ArrayLike, scores: ArrayLike | None, size: ArrayLike | None = None
) -> PhotoProposals:
    """Check one photo's boxes from a file, and sort them by score if they have any."""
    if not isinstance(name, ImageKey):
        raise InputTypeError(f"an image is named by text or by a whole number, not by {name!r}")
    boxes = as_array(boxes, f"image {name}")
    count = len(as_boxes(boxes, f"image {name}"))
    scores = np.arange(count, 0.0, -1) if scores is None else as_array(scores, "scores").ravel()
    if len(scores) != count or np.isnan(scores).any():
        raise InputError(f"image {name} needs one score, not NaN, for each of its {count} boxes")
    order = np.argsort(-scores.astype(np.float64), kind="stable")
    size = None if size is None else (int(size[0]), int(size[1]))
    key = usual_id(name) if isinstance(name, str) else name
    return PhotoProposals(name, boxes.reshape(-1, 4).take(order, axis=0), scores[order], size, key)
