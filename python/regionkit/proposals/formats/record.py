"""One photo's proposals, as every format reads and writes them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from regionkit._base.arrays import Array, ArrayLike, as_array
from regionkit._base.boxes import as_boxes
from regionkit._base.errors import InputError, InputTypeError
from regionkit.io.names import ImageKey, usual_id


class PhotoProposals(NamedTuple):
    """Boxes (x1, y1, x2, y2) and their scores, best first."""

    name: ImageKey  # the id, in a file that has no names
    boxes: Array
    scores: Array
    size: tuple[int, int] | None  # the photo's width and height, in a file that has them
    id: ImageKey

    def rows(self) -> Iterator[tuple[float, ...]]:
        """Yield x1, y1, x2, y2 and the score of each box, as Python numbers."""
        return zip(*self.boxes.T.tolist(), self.scores.tolist(), strict=True)


def checked(
    name: ImageKey, boxes: ArrayLike, scores: ArrayLike | None, size: ArrayLike | None = None
) -> PhotoProposals:
    """Check what a file says of one photo, and rank it. With no scores, the order is the rank."""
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
