"""NumPy's .npz: all photos' boxes in one array, with the row at which each photo starts."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import BinaryIO
from zipfile import BadZipFile
from zlib import error as ZlibError

import numpy as np
from numpy.lib.npyio import NpzFile

from regionkit._errors import InputError
from regionkit.io.proposals.record import PhotoProposals, checked


def write(file: BinaryIO, photos: Iterable[PhotoProposals]) -> None:
    """Write `names`, `sizes`, `offsets`, `boxes` and `scores`."""
    names, boxes, scores, sizes, _ = zip(*photos, strict=True)
    np.savez(
        file,
        names=np.array(names, str),
        sizes=np.array(sizes, np.int32),
        offsets=np.cumsum([0, *map(len, boxes)]),
        boxes=np.concatenate(boxes),
        scores=np.concatenate(scores),
    )


def read(file: BinaryIO) -> Iterator[PhotoProposals]:
    """Read what `write` wrote."""
    try:
        with NpzFile(file, allow_pickle=False) as arrays:
            names, sizes, offsets, boxes, scores = (
                arrays[key] for key in ("names", "sizes", "offsets", "boxes", "scores")
            )
    except (BadZipFile, ZlibError, EOFError) as error:
        raise InputError(f"is not an .npz file, or is damaged: {error}") from error
    if offsets[0] != 0 or offsets[-1] != len(boxes) or (offsets[1:] < offsets[:-1]).any():
        raise InputError("has offsets that do not rise from 0 to the number of boxes")
    for name, size, (start, end) in zip(names.tolist(), sizes, pairwise(offsets), strict=True):
        yield checked(name, boxes[start:end], scores[start:end], size)
