"""Chooses a proposal format by its path."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from types import ModuleType

import numpy as np

from regionkit._base.errors import InputError
from regionkit.io.documents import expecting
from regionkit.io.files import FileError, PathLike, blaming, by_suffix, check_kind, writing
from regionkit.io.names import ImageKey
from regionkit.proposals.formats import coco, detectron2, fast_rcnn, npz, table
from regionkit.proposals.formats.record import PhotoProposals
from regionkit.proposals.formats.store import Store

FORMATS = {".npz": npz, ".pkl": detectron2, ".mat": fast_rcnn, ".json": coco, ".csv": table}

_PLACEHOLDER = PhotoProposals("", np.empty((0, 4), np.int32), np.empty(0, np.float32), None, "")


def read_proposals(path: PathLike) -> Mapping[ImageKey, PhotoProposals]:
    """Open a store, or read a proposal file.

    Parameters
    ----------
    path
        A store's folder, or a .npz, .pkl, .mat, .json or .csv file.

    Returns
    -------
    Mapping
        From photo names to `PhotoProposals`. A file with no names, such as COCO JSON, maps from
        image ids. A store is read on demand.

    Examples
    --------
    >>> import regionkit as rk
    >>> run = rk.propose_regions("photos", "five.npz", mode="single", max_boxes=5)
    >>> rk.read_proposals("five.npz")["scene0"].boxes.shape
    (5, 4)
    """
    if means_store(path):
        return Store(path)
    photos: dict[ImageKey, PhotoProposals] = {}
    with blaming(path), open(path, "rb") as file, expecting("proposals"), np.errstate(all="ignore"):
        for photo in _format_of(path).read(file):
            if photos.setdefault(photo.name, photo) is not photo:
                raise InputError(f"has image {photo.name} twice")
    return photos


def write_proposals(
    path: PathLike,
    photos: Iterable[PhotoProposals | None],
    category: int | str = 1,
    is_inclusive: bool = False,
) -> None:
    """Write a file atomically. None stands for a photo that failed.

    `category` is for COCO, and `is_inclusive` for a pickle.
    """
    module = _format_of(path)
    check_kind(path, "a proposal file", module.is_ours)
    with writing(path) as file:
        if module is fast_rcnn:  # it knows a photo only by its place, so a failed one needs one too
            fast_rcnn.write(file, (photo or _PLACEHOLDER for photo in photos))
        elif module is coco:
            coco.write(file, filter(None, photos), category)
        elif module is detectron2:
            detectron2.write(file, filter(None, photos), is_inclusive)
        else:
            module.write(file, filter(None, photos))


def means_store(path: PathLike) -> bool:
    """Tell whether `path` is a folder, or looks like one that is yet to be made."""
    return os.path.isdir(path) or os.fspath(path).endswith("/") or not Path(path).suffix


def is_keyed_by_id(path: PathLike) -> bool:
    """Tell whether the tools that read this file find a photo by its id, and not by its name."""
    return _format_of(path) in (detectron2, coco)


def _format_of(path: PathLike) -> ModuleType:
    """Return the module that reads and writes files with this extension."""
    try:
        return by_suffix(path, FORMATS)
    except FileError as error:
        raise FileError(f"{error}, or in / for a store") from None
