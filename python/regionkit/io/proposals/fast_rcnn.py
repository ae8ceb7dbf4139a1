"""Fast R-CNN's .mat: a cell for each photo in list order, of 1-based inclusive y1, x1, y2, x2."""

from collections.abc import Iterable, Iterator, Sequence
from types import ModuleType
from typing import BinaryIO
from zlib import error as ZlibError

import numpy as np

from regionkit._arrays import Array
from regionkit._errors import InputError
from regionkit._lazy import needs_extra
from regionkit.io.proposals.record import PhotoProposals, checked

HEADER = b"MATLAB 5.0 MAT-file, written by regionkit".ljust(116)
SWAP_AXES = [1, 0, 3, 2]
FROM_ONE = np.array([1.0, 1.0, 0.0, 0.0])


def write(file: BinaryIO, photos: Iterable[PhotoProposals]) -> None:
    """Write `boxes`; Fast R-CNN ignores `images`, `scores` and `sizes`."""
    matlab = _matlab()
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
    matlab = _matlab()
    try:
        content = matlab.loadmat(file)
    except (matlab.MatReadError, NotImplementedError, ZlibError) as error:
        raise InputError(
            f"is not a MATLAB file of version 5 to 7, or is damaged: {error}"
        ) from error
    names, cells = content["images"].ravel(), content["boxes"].ravel()
    all_scores = content["scores"].ravel() if "scores" in content else [None] * len(names)
    sizes = content.get("sizes", [None] * len(names))
    for name, cell, scores, size in zip(names, cells, all_scores, sizes, strict=True):
        if name.size:
            boxes = cell[:, SWAP_AXES] - FROM_ONE if cell.size else []
            yield checked(name.item(), boxes, scores, size)


def _cells(items: Sequence[object]) -> Array:
    return np.fromiter(items, object)[None]


def _matlab() -> ModuleType:
    with needs_extra("matlab", "a .mat file"):
        from scipy.io import matlab
    return matlab  # type: ignore[no-any-return]
