"""NumPy's .npz: all photos' boxes in one array, with the row at which each photo starts."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, BinaryIO
from zipfile import ZipFile

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.errors import InputError
from regionkit.io.archives import opened_member
from regionkit.io.files import decoding
from regionkit.io.text import check_characters
from regionkit.proposals.formats.record import PhotoProposals, checked_proposals

MEMBERS = ["names.npy", "sizes.npy", "offsets.npy", "boxes.npy", "scores.npy"]


def is_ours(file: BinaryIO) -> bool:
    """Tell whether a file has the arrays that `write` writes, and no others."""
    with suppress(InputError), decoding(), ZipFile(file) as archive:
        return archive.namelist() == MEMBERS
    return False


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
    names, sizes, offsets, boxes, scores = (_read_array(file.name, name) for name in MEMBERS)
    if offsets[0] != 0 or offsets[-1] != len(boxes) or (offsets[1:] < offsets[:-1]).any():
        raise InputError("has offsets that do not rise from 0 to the number of boxes")
    for name, size, (start, end) in zip(names, sizes, pairwise(offsets), strict=True):
        yield checked_proposals(name.item(), boxes[start:end], scores[start:end], size)


def _read_array(path: str, name: str) -> Array:
    npy: Any = np.lib.format  # which has no annotations
    with opened_member(path, name) as (member, size):
        # NumPy allocates whatever a header declares.
        major, _ = npy.read_magic(member)
        read_header = npy.read_array_header_1_0 if major == 1 else npy.read_array_header_2_0
        shape, _, dtype = read_header(member)
        if math.prod(filter(None, shape)) * max(dtype.itemsize, 1) > size:
            raise InputError(f"is damaged: {name} is too short for its shape, {shape}")
        member.seek(0)
        array: Array = npy.read_array(member, allow_pickle=False)
    check_characters(array)
    return array
