"""Fast R-CNN's .mat: a cell for each photo in list order, of 1-based inclusive y1, x1, y2, x2."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.files import starts_like
from regionkit.io.matlab import read_variables, scipy_matlab
from regionkit.proposals.formats.record import PhotoProposals, checked_proposals

HEADER = b"MATLAB 5.0 MAT-file, written by regionkit".ljust(116)
SWAP_AXES = [1, 0, 3, 2]
FROM_ONE = np.array([1.0, 1.0, 0.0, 0.0])

is_ours = starts_like(HEADER)


def write(file: BinaryIO, photos: Iterable[PhotoProposals]) -> None:
    """Write `boxes`; Fast R-CNN ignores `images`, `scores` and `sizes`."""
    matlab = scipy_matlab()
    names, boxes, scores, sizes, _ = zip(*photos, strict=True)
    content = {
        "boxes": _cells([corners[:, SWAP_AXES] + FROM_ONE for corners in boxes]),
        "images": _cells([name.encode(errors="backslashreplace").decode() for name in names]),
        "scores": _cells([column[:, None] for column in scores]),
        "sizes": np.array([size or (0, 0) for size in sizes], np.float64),
    }
    try:
        matlab.savemat(file, content, do_compression=True)
    except (matlab.MatWriteError, OverflowError) as error:
        raise InputError("cannot hold so many boxes: a .mat variable ends at 4 GB") from error
    file.seek(0)
    file.write(HEADER)  # SciPy's has the time in it, so equal runs would give unequal files


def read(file: BinaryIO) -> Iterator[PhotoProposals]:
    """Read `boxes` and the names in `images`. A cell with no name only keeps a place."""
    content = read_variables(file.name, ("images", "boxes", "scores", "sizes"))
    names, cells = content["images"].ravel(), content["boxes"].ravel()
    all_scores = content["scores"].ravel() if "scores" in content else [None] * len(names)
    sizes = content.get("sizes", [None] * len(names))
    for name, cell, scores, size in zip(names, cells, all_scores, sizes, strict=True):
        if name.size:
            boxes = cell[:, SWAP_AXES] - FROM_ONE if cell.size else []
            yield checked_proposals(name.item(), boxes, scores, size)


def _cells(items: Sequence[object]) -> Array:
    return np.fromiter(items, object)[None]
